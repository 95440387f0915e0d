import './go-on.css';
import { Failure } from '../../../shared/problem.ts';
import type { SessionSummary } from '../../../shared/sessions/summary.ts';
import { counted, formatCost } from '../../../shared/text.ts';
import { api } from '../../bridge.ts';
import { LIMITS } from '../../options/model-fields.tsx';
import { useDraft } from '../../stores/drafts.ts';
import { Form } from '../../widgets/form.tsx';
import { ProblemNote } from '../../widgets/note.tsx';
import { useWork } from '../../widgets/use-work.ts';

export type Limit = keyof typeof LIMITS;

export function limitReached({ steps, cost, options }: SessionSummary): Limit | undefined {
  if (cost !== null && cost >= options.maxCost) return 'maxCost';
  return steps >= options.maxSteps ? 'maxSteps' : undefined;
}

interface Props {
  summary: SessionSummary;
  label: string;
  /** The limit in the way, which going on must raise. */
  limit: Limit | undefined;
}

export function GoOn({ summary, label, limit }: Props) {
  const { id: session, options } = summary;
  const { busy, problem, run } = useWork();
  const used = limit === 'maxSteps' ? summary.steps : (summary.cost ?? 0);
  const doubled = limit && Math.ceil(Math.max(used, options[limit]) * 200) / 100;
  const [text = `${doubled}`, setText] = useDraft<string>(`raise:${session}:${limit}`);

  async function goOn(): Promise<void> {
    if (limit) {
      const amount = LIMITS[limit].parse(text);
      if (amount === undefined) throw new Failure('That is not a limit.', LIMITS[limit].rule);
      if (amount <= used) {
        const spent = limit === 'maxSteps' ? counted(used, 'step') : formatCost(used);
        throw new Failure(`The task has already used ${spent}.`, 'Enter a higher limit.');
      }
      await api.changeOptions({ session, change: { [limit]: amount } });
      setText(undefined);
    }
    await api.resumeSession({ session });
  }

  return (
    <Form className="row go-on" onSubmit={() => run(goOn)}>
      {limit && (
        <label className="row">
          {limit === 'maxSteps' ? 'New step limit' : 'New cost limit in US dollars'}
          <input
            className="input"
            inputMode="decimal"
            value={text}
            onChange={({ target }) => setText(target.value)}
          />
        </label>
      )}
      <button type="submit" className="button primary" aria-disabled={busy}>
        {limit ? 'Raise it and go on' : label}
      </button>
      <ProblemNote problem={problem} />
    </Form>
  );
}
