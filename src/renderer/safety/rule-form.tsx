import type { NewRule, RuleMatch } from '../../shared/actions/rules.ts';
import { describeRule } from '../../shared/wording/rules.ts';
import { api } from '../bridge.ts';
import { useDraft } from '../stores/drafts.ts';
import { announce } from '../stores/messages.ts';
import { refresh } from '../stores/queries.ts';
import { Form } from '../widgets/form.tsx';
import { ProblemNote } from '../widgets/note.tsx';
import { Select } from '../widgets/select.tsx';
import { useWork } from '../widgets/use-work.ts';
import { Entry } from './entry.tsx';

interface Draft {
  decision: NewRule['decision'];
  /** A tool's rules are beside its connector. */
  type: Exclude<RuleMatch['type'], 'tool'>;
  text: string;
  program: string;
}

const EMPTY: Draft = { decision: 'ask', type: 'command', text: '', program: '' };
const DECISIONS = { ask: 'Always ask before', block: 'Block' };
const KINDS: Record<Draft['type'], string> = {
  command: 'Running a command',
  control: 'Pressing a button or menu item',
  keys: 'Pressing keys',
  site: 'Using a site',
  program: 'Using a program',
  path: 'Using a file or folder',
};
const ENTRIES: Record<Draft['type'], { label: string; placeholder: string; hint?: string }> = {
  command: { label: 'Command', placeholder: 'git push *', hint: '* stands for any further words.' },
  control: { label: 'Its name', placeholder: 'Place order', hint: 'The whole name, as it is on the screen.' },
  keys: { label: 'Keys', placeholder: 'ctrl+w' },
  site: { label: 'Site', placeholder: 'example.com', hint: 'Its subdomains count too.' },
  program: { label: 'Program', placeholder: 'Thunderbird', hint: 'As the timeline names it.' },
  path: {
    label: 'Path',
    placeholder: '~/Documents/Tax',
    hint: 'Everything in a folder counts too. * stands for any letters.',
  },
};

function matchOf(draft: Draft): RuleMatch {
  const { type } = draft;
  const [text, program] = [draft.text.trim(), draft.program.trim() || undefined];
  switch (type) {
    case 'command':
      return { type, pattern: text };
    case 'control':
      return { type, name: text, program };
    case 'keys':
      return { type, chord: text, program };
    case 'site':
      return { type, site: text };
    case 'program':
      return { type, program: text };
    case 'path':
      return { type, path: text };
  }
}

export function RuleForm() {
  const [draft = EMPTY, setDraft] = useDraft<Draft>('new-rule');
  const { problem, run } = useWork();
  const change = (part: Partial<Draft>) => setDraft({ ...draft, ...part });
  const rule = draft.text.trim() ? { decision: draft.decision, match: matchOf(draft) } : undefined;

  async function add(): Promise<void> {
    if (!rule) return;
    await api.addRule(rule);
    change({ text: '', program: '' });
    announce(`Added: ${describeRule(rule)}`);
    await refresh('listRules');
  }

  return (
    <Form className="stack safety-form" aria-label="New rule" onSubmit={() => run(add)}>
      <div className="field-grid">
        <Select
          label="New rule"
          choices={DECISIONS}
          value={draft.decision}
          onChange={(decision) => change({ decision })}
        />
        <Select
          label="Kind of action"
          choices={KINDS}
          value={draft.type}
          onChange={(type) => change({ type })}
        />
        <Entry
          {...ENTRIES[draft.type]}
          maxLength={1000}
          value={draft.text}
          onChange={(text) => change({ text })}
        />
        {(draft.type === 'control' || draft.type === 'keys') && (
          <Entry
            label="In this program (optional)"
            placeholder="Any program"
            maxLength={1000}
            value={draft.program}
            onChange={(program) => change({ program })}
          />
        )}
      </div>
      <div className="row">
        <button type="submit" className="button" aria-disabled={!rule}>
          Add rule
        </button>
        <p className="grow muted prose">{rule && describeRule(rule)}</p>
      </div>
      <ProblemNote problem={problem} />
    </Form>
  );
}
