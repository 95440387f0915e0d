import './routine-card.css';
import { useEffect, useEffectEvent, useRef, useState } from 'react';
import type { CardAnswer, CardValue, RoutineCard } from '../../../shared/routines/approvals.ts';
import { counted, shorten, showInvisible } from '../../../shared/text.ts';
import { cardTitle, STILL_ASKS } from '../../../shared/wording/approvals.ts';
import { api, listen } from '../../bridge.ts';
import { CoveredList } from '../../safety/covered.tsx';
import { announce, attempt } from '../../stores/messages.ts';
import { refresh } from '../../stores/queries.ts';
import { ProblemNote } from '../../widgets/note.tsx';
import { ScrollBox } from '../../widgets/scroll-box.tsx';
import { useArmed } from '../../widgets/use-armed.ts';
import { useWork } from '../../widgets/use-work.ts';

interface Props {
  card: RoutineCard;
  /** Called once the approval is kept. A fault of it shows on the card. */
  onApproved(): unknown;
  onCancel(): void;
  /** What `onApproved` does, where the card's title does not say. */
  next?: string;
}

/** Each card is a new element, which starts unarmed. */
export const RoutineApproval = (props: Props) => <Card key={props.card.id} {...props} />;

function Card({ card, next, onApproved, onCancel }: Props) {
  const { batch, values, notForGood } = card;
  const { armed, guard } = useArmed();
  const { busy, problem, run } = useWork();
  const [vary, setVary] = useState(
    values.flatMap(({ name, varies, isFile, locked }) => (varies || (isFile && !locked) ? name : [])),
  );
  const kept = useRef(false);
  const section = useRef<HTMLElement>(null);
  useEffect(() => section.current?.focus(), []);

  async function goOn(): Promise<void> {
    kept.current = true;
    void refresh('listRoutineApprovals', 'routineWouldAsk');
    await onApproved();
  }
  const onAnswered = useEffectEvent((approved: boolean) => {
    announce(`${approved ? 'Approved' : 'Denied'} from a terminal.`);
    if (approved) void run(goOn);
    else onCancel();
  });
  const { id } = card;
  useEffect(() => {
    const stop = listen('routineCardAnswered', (answer) => answer.card === id && onAnswered(answer.approved));
    void attempt(api.showRoutineCard({ id, next }));
    return () => {
      stop();
      void attempt(api.hideRoutineCard({ id }));
    };
  }, [id, next]);

  const approve = (scope: CardAnswer['scope'], label: string, primary: boolean) => (
    <button
      type="button"
      className={primary ? 'button primary' : 'button'}
      aria-disabled={!armed || busy}
      onClick={() =>
        run(async () => {
          if (!kept.current) await api.approveRoutine({ card: id, scope, vary });
          await goOn();
        })
      }
    >
      {label}
    </button>
  );

  return (
    <section
      ref={section}
      className="routine-card stack"
      aria-label="Approval of the routine"
      tabIndex={-1}
      {...guard}
    >
      <h2>{showInvisible(cardTitle(card))}</h2>
      <CoveredList covered={card} place={card.place} />
      {batch && batch.columns.length > 0 && <Rows batch={batch} />}
      {notForGood && <p>It cannot be approved from now on. {notForGood}</p>}
      {!notForGood && values.length > 0 && (
        <fieldset>
          <legend className="field-label">
            {batch ? 'If you approve it from now on, these may vary' : 'Tick the values that may vary'}
          </legend>
          {values.map((value) => (
            <ValueTick
              key={value.name}
              value={value}
              varies={vary.includes(value.name)}
              onChange={(on) =>
                setVary([...vary.filter((name) => name !== value.name), ...(on ? [value.name] : [])])
              }
            />
          ))}
        </fieldset>
      )}
      <p className="hint">{[...card.notes, STILL_ASKS].join(' ')}</p>
      <ProblemNote problem={problem} />
      <div className="row">
        {batch && approve('batch', 'Approve this batch', true)}
        {!notForGood && approve('always', `Approve from now on${next ? `, and ${next}` : ''}`, !batch)}
        <button type="button" className="button" aria-disabled={!armed} onClick={onCancel}>
          Back
        </button>
      </div>
    </section>
  );
}

function ValueTick(props: { value: CardValue; varies: boolean; onChange(varies: boolean): void }) {
  const { name, text, isFile, locked } = props.value;
  const only = `Only “${shorten(text ?? '', 300)}”${isFile ? ', with its present contents' : ''}${locked ? `, since it ${locked}` : ''}`;
  return (
    <label className="check">
      <input
        type="checkbox"
        checked={props.varies}
        disabled={locked !== undefined || text === undefined}
        onChange={({ target }) => props.onChange(target.checked)}
      />
      <span>
        {name} <bdi className="hint">{props.varies ? 'May vary' : showInvisible(only)}</bdi>
      </span>
    </label>
  );
}

function Rows({ batch: { columns, rows, count } }: { batch: NonNullable<RoutineCard['batch']> }) {
  const numbered = rows.map((cells, number) => ({ cells, number }));
  return (
    <ScrollBox label="The rows" className="routine-card-rows">
      <table>
        <thead>
          <tr>
            {columns.map((name) => (
              <th key={name}>{name}</th>
            ))}
          </tr>
        </thead>
        <tbody>
          {numbered.map(({ cells, number }) => (
            <tr key={number}>
              {columns.map((name, at) => (
                <td key={name} dir="auto">
                  {showInvisible(cells[at] ?? '')}
                </td>
              ))}
            </tr>
          ))}
          {count > rows.length && (
            <tr>
              <td colSpan={columns.length}>and {counted(count - rows.length, 'more row')}</td>
            </tr>
          )}
        </tbody>
      </table>
    </ScrollBox>
  );
}
