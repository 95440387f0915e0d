import './settings-view.css';
import { useState } from 'react';
import { ConnectorsSection } from '../connectors/connectors-section.tsx';
import { StorageSection } from '../history/storage-section.tsx';
import { RulesSection } from '../safety/rules-section.tsx';
import { SecretsSection } from '../safety/secrets-section.tsx';
import { useSetup } from '../stores/setup.ts';
import { Page } from '../widgets/page.tsx';
import { AgentsSection } from './agents-section.tsx';
import { ApiSection } from './api-section.tsx';
import { AwaySection } from './away-section.tsx';
import { DisplaysSection } from './displays-section.tsx';
import { HelpSection } from './help-section.tsx';
import { SectionIndex, sectionId } from './section-index.tsx';
import {
  AppearanceSection,
  ApprovalSection,
  ModelSection,
  RunningSection,
  ToolsSection,
} from './sections.tsx';

const SECTIONS = {
  Connection: ApiSection,
  'Model and limits': ModelSection,
  Approval: ApprovalSection,
  Rules: RulesSection,
  Secrets: SecretsSection,
  Tools: ToolsSection,
  Connectors: ConnectorsSection,
  'Running tasks': RunningSection,
  'While you are away': AwaySection,
  'Coding agents': AgentsSection,
  'Existing displays': DisplaysSection,
  Storage: StorageSection,
  Appearance: AppearanceSection,
  Help: HelpSection,
};
const TITLES = Object.keys(SECTIONS);

export function SettingsView() {
  const saves = useSetup((state) => state.saves);
  const [savesBefore] = useState(saves);
  const status = (
    <p className="hint" role="status">
      <span key={saves}>{saves > savesBefore ? 'Saved. ' : 'Changes are saved as you make them. '}</span>
      Tasks already added keep their options.
    </p>
  );
  return (
    <Page title="Settings" aside={status}>
      <div className="settings">
        <SectionIndex titles={TITLES} />
        <div className="stack">
          {Object.entries(SECTIONS).map(([title, Section]) => (
            <section
              key={title}
              id={sectionId(title)}
              className="panel stack settings-section"
              aria-label={title}
              tabIndex={-1}
            >
              <h2>{title}</h2>
              <Section />
            </section>
          ))}
        </div>
      </div>
    </Page>
  );
}
