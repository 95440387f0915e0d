import './approval-card.css';
import { useRef } from 'react';
import type { EventOf } from '../../../shared/sessions/events.ts';
import type { Step } from '../../../shared/sessions/timeline.ts';
import { shorten, showInvisible } from '../../../shared/text.ts';
import { RISK_LABELS } from '../../../shared/wording/labels.ts';
import { MarkedPicture } from '../../widgets/marked-picture.tsx';
import { closeUpOf } from '../../widgets/marks.ts';
import { ScrollBox } from '../../widgets/scroll-box.tsx';
import { useArmed } from '../../widgets/use-armed.ts';
import { Diff } from '../stage/diff.tsx';
import { Answers } from './answers.tsx';
import { ChangeList, useTicks } from './change-list.tsx';
import { ExactText } from './exact-text.tsx';
import { SentFields } from './sent-fields.tsx';

interface Props {
  request: EventOf<'approval_requested'>;
  /** Unset for a request about the turn as a whole. */
  step: Step | undefined;
  /** The last few steps that ran. */
  earlier: Step[];
  /** Who wants to do it. */
  agent: string;
  /** What they said on the way to this step. */
  said: string | undefined;
  elsewhere: boolean;
  onAnswered(): void;
}

const SAID_LENGTH = 220;

/** Give it the request's id as its key: each request must be a new element, which starts unarmed. */
export function ApprovalCard({ request, step, earlier, agent, said, elsewhere, onAnswered }: Props) {
  const { armed, guard } = useArmed();
  const card = useRef<HTMLElement>(null);
  const ticks = useTicks(request.changes);
  const { mark, text, diff, effect, place } = step?.description ?? {};
  const picture = request.picture ?? step?.before;
  const risks = [...new Set(request.findings.map(({ risk }) => RISK_LABELS[risk]))];
  const reasons = [...new Set([request, ...request.findings.slice(1)].map(({ reason }) => reason))];
  // The summary quotes the command, which the card shows in full just below.
  const command = effect?.type === 'command' && text ? effect : undefined;
  const noun = `this ${command?.shell === 'powershell' ? 'PowerShell ' : ''}command`;
  const aboutCommand = request.connects
    ? `Let ${noun} connect to ${request.connects.address}`
    : `Run ${noun}`;
  const sentence = command && !request.sends ? aboutCommand : request.summary;
  // A close-up shows no address bar, and the same button means something else on another site.
  const site = effect && 'target' in effect ? URL.parse(effect.target.url ?? '')?.host : undefined;
  const context = {
    'In the folder': command?.cwd,
    'On the site': site === place ? undefined : site,
    'Caused by': request.sends && step?.description.title,
    'Just before': earlier.map(({ description }) => description.title).join(' → '),
    [`${agent} said`]: said && shorten(said, SAID_LENGTH),
    'Then comes': request.next.join(' → '),
  };

  return (
    <section ref={card} className="approval" aria-label="Approval request" data-tone="attention" {...guard}>
      {picture && mark && (
        <div className="approval-close-up">
          <MarkedPicture
            picture={picture}
            mark={mark}
            crop={closeUpOf(mark, picture)}
            alt="Close-up of the target"
          />
        </div>
      )}
      <ScrollBox label="What would happen" className="approval-facts">
        <div className="row">
          {(risks.length > 0 ? risks : ['Needs your approval']).map((risk) => (
            <span key={risk} className="chip">
              {risk}
            </span>
          ))}
        </div>
        <h2>{showInvisible(sentence)}</h2>
        <p>{showInvisible(reasons.join(' '))}</p>
        {request.changes && (
          <ChangeList
            session={request.session}
            changes={request.changes}
            ticks={elsewhere ? undefined : ticks}
          />
        )}
        {request.sends ? (
          <SentFields sends={request.sends} />
        ) : diff ? (
          <ScrollBox label="The change" className="approval-exact approval-diff">
            <Diff diff={diff} />
          </ScrollBox>
        ) : (
          text !== undefined && (
            <ExactText
              text={text}
              findings={request.findings}
              typed={effect?.type !== 'command' && effect?.type !== 'connector'}
            />
          )
        )}
        <dl className="approval-context hint">
          {Object.entries(context).map(
            ([name, value]) =>
              value && (
                <div key={name}>
                  <dt>{name}</dt>
                  <dd>
                    <bdi>{showInvisible(value)}</bdi>
                  </dd>
                </div>
              ),
          )}
        </dl>
      </ScrollBox>
      <div className="approval-answers">
        {elsewhere ? (
          <p className="toned field-label">Approve or deny this at the terminal that started the task.</p>
        ) : (
          <Answers
            ticks={request.changes && ticks}
            request={request}
            agent={agent}
            text={text}
            card={card}
            armed={armed}
            onAnswered={onAnswered}
          />
        )}
      </div>
    </section>
  );
}
