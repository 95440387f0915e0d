import type { ListedApproval } from '../../shared/routines/approvals.ts';
import { showInvisible } from '../../shared/text.ts';
import { api } from '../bridge.ts';
import { announce, attempt } from '../stores/messages.ts';
import { refresh } from '../stores/queries.ts';
import { CoveredList } from './covered.tsx';
import { RevokeButton } from './revoke-button.tsx';

interface Props {
  approvals: ListedApproval[];
  /** The button that has the focus is about to go. */
  onRevoked(): void;
}

export function ApprovedRoutines({ approvals, onRevoked }: Props) {
  async function revoke({ id, name }: ListedApproval): Promise<void> {
    if (await attempt(api.revokeRoutineApproval({ id }))) announce(`Revoked the approval of “${name}”.`);
    onRevoked();
    await refresh('listRoutineApprovals');
  }
  return (
    <ul className="safety-list" aria-label="Approved routines">
      {approvals.map((approval) => (
        <li key={approval.id} className="row approved-routine" data-tone="good">
          <span className="dot" />
          <div className="grow">
            <p id={`approval-${approval.id}`}>
              Approve the routine “<bdi>{approval.name}</bdi>”
            </p>
            <p className="hint">{showInvisible(approval.terms)}</p>
            <details>
              <summary className="hint">What it covers</summary>
              <div className="stack">
                <CoveredList covered={approval} />
              </div>
            </details>
          </div>
          <RevokeButton about={`approval-${approval.id}`} onRevoke={() => revoke(approval)} />
        </li>
      ))}
    </ul>
  );
}
