import { useId, useRef } from 'react';
import { type SkillInfo, type SkillState, unhidden } from '../../shared/library.ts';
import type { Problem } from '../../shared/problem.ts';
import { counted } from '../../shared/text.ts';
import { SKILL_STATE_LABELS } from '../../shared/wording/labels.ts';
import { api } from '../bridge.ts';
import { announce, attempt } from '../stores/messages.ts';
import { type Fetched, refresh } from '../stores/queries.ts';
import { DeleteButton } from '../widgets/delete-button.tsx';
import { EmptyState } from '../widgets/empty-state.tsx';
import { ProblemNote } from '../widgets/note.tsx';
import type { Tone } from '../widgets/tones.ts';

interface Props {
  listing: Fetched<SkillInfo[]>;
  /** Why the last review could not be opened. */
  refusal: Problem | undefined;
  onInstall(): void;
  onReview(name: string): void;
}

const TONES: Record<SkillState, Tone> = {
  ready: 'good',
  changed: 'attention',
  unreviewed: 'attention',
  broken: 'bad',
};

const STANDING: Record<SkillState, (skill: SkillInfo) => string> = {
  ready: ({ files }) => counted(files, 'file'),
  changed: () => 'Claude does not get it until you have looked at it again.',
  unreviewed: () => 'Added by hand. Claude does not get it until you have looked at it.',
  broken: ({ folder }) => `It is in ${folder}`,
};

export function SkillList({ listing: { value: items, problem }, refusal, onInstall, onReview }: Props) {
  const area = useRef<HTMLDivElement>(null);
  if (!items) return <ProblemNote problem={problem} />;

  async function remove(name: string): Promise<void> {
    area.current?.focus({ preventScroll: true });
    if (await attempt(api.removeSkill({ name }))) announce(`Removed ${name}.`);
    await refresh('listSkills');
  }

  const install = (
    <button type="button" className="button" onClick={onInstall}>
      Install a skill…
    </button>
  );
  return (
    <div ref={area} className="library-section" tabIndex={-1}>
      <ProblemNote problem={refusal} />
      {items.length === 0 ? (
        <EmptyState
          icon="folder"
          title="No skills yet"
          text="A skill is a folder with a SKILL.md that teaches Claude one kind of job. You see all that is in it before it is installed."
        >
          {install}
        </EmptyState>
      ) : (
        <div>
          <div className="row">
            <p className="grow muted">
              Claude knows what each ready skill is for, and reads it when a task needs it.
            </p>
            {install}
          </div>
          <ul className="library-list" aria-label="Skills">
            {items.map((skill) => (
              <SkillRow
                key={skill.name}
                skill={skill}
                onReview={() => onReview(skill.name)}
                onRemove={() => remove(skill.name)}
              />
            ))}
          </ul>
        </div>
      )}
    </div>
  );
}

function SkillRow({ skill, onReview, onRemove }: { skill: SkillInfo; onReview(): void; onRemove(): void }) {
  const { name, state, description, problem } = skill;
  const about = useId();
  return (
    <li className="library-row">
      <div className="library-words">
        <div className="row">
          <h2 id={about} className="prose" dir="auto">
            {unhidden(name)}
          </h2>
          <span className="chip" data-tone={TONES[state]}>
            {SKILL_STATE_LABELS[state]}
          </span>
        </div>
        <p className={problem ? 'prose' : 'prose skill-description'} dir="auto">
          {unhidden(problem ? `${problem.cause} ${problem.fix}` : description)}
        </p>
        <p className="hint prose">{STANDING[state](skill)}</p>
      </div>
      <div className="row library-actions">
        {state !== 'broken' && (
          <button
            type="button"
            className={state === 'ready' ? 'button small quiet' : 'button small'}
            aria-describedby={about}
            onClick={onReview}
          >
            {state === 'ready' ? 'View' : 'Review'}
          </button>
        )}
        <DeleteButton verb="Remove" about={about} onConfirm={onRemove} />
      </div>
    </li>
  );
}
