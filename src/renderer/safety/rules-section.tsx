import './safety.css';
import { useRef } from 'react';
import type { ListedRule } from '../../shared/ipc/approvals.ts';
import { showInvisible } from '../../shared/text.ts';
import { describeRule } from '../../shared/wording/rules.ts';
import { api } from '../bridge.ts';
import { announce, attempt } from '../stores/messages.ts';
import { refresh, useCall } from '../stores/queries.ts';
import { DeleteButton } from '../widgets/delete-button.tsx';
import { ProblemNote } from '../widgets/note.tsx';
import { ApprovedRoutines } from './approved-routines.tsx';
import { RevokeButton } from './revoke-button.tsx';
import { RuleForm } from './rule-form.tsx';

const TONES = { allow: 'good', ask: 'attention', block: 'bad' };

function scopeOf({ session, task }: ListedRule): string {
  if (!session) return 'In every task';
  return task ? `Only in the task “${task}”` : 'Only in a task that has been deleted';
}

export function RulesSection() {
  const { value: items, problem } = useCall('listRules');
  const { value: approvals = [] } = useCall('listRoutineApprovals');
  const intro = useRef<HTMLParagraphElement>(null);

  async function remove(rule: ListedRule): Promise<void> {
    if (await attempt(api.removeRule({ id: rule.id }))) announce(`Removed: ${describeRule(rule)}`);
    // The button that had the focus is about to go.
    intro.current?.focus({ preventScroll: true });
    await refresh('listRules', 'listConnectors');
  }

  return (
    <>
      <p ref={intro} className="muted" tabIndex={-1}>
        Rules hold at once, also for tasks that are running and for commands. Blocking goes before asking, and
        asking before allowing. To allow something, choose “Allow from now on” when a task asks.
      </p>
      <ProblemNote problem={problem} />
      {items?.length === 0 && approvals.length === 0 && <p>There are no rules yet.</p>}
      {!!items?.length && (
        <ul className="safety-list" aria-label="Your rules">
          {items.map((rule) => (
            <li key={rule.id} className="row" data-tone={TONES[rule.decision]}>
              <span className="dot" />
              <div className="grow">
                <p id={`rule-${rule.id}`}>{showInvisible(describeRule(rule))}</p>
                <p className="hint">{scopeOf(rule)}</p>
              </div>
              {rule.decision === 'allow' ? (
                <RevokeButton about={`rule-${rule.id}`} onRevoke={() => remove(rule)} />
              ) : (
                <DeleteButton verb="Remove" about={`rule-${rule.id}`} onConfirm={() => remove(rule)} />
              )}
            </li>
          ))}
        </ul>
      )}
      {approvals.length > 0 && (
        <ApprovedRoutines
          approvals={approvals}
          onRevoked={() => intro.current?.focus({ preventScroll: true })}
        />
      )}
      <RuleForm />
    </>
  );
}
