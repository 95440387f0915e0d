import '../task-form/task-form.css';
import { useEffect, useRef, useState } from 'react';
import type { ListedRoutine } from '../../shared/ipc/routines.ts';
import { Failure } from '../../shared/problem.ts';
import type { RoutineCard } from '../../shared/routines/approvals.ts';
import { connectorsOf } from '../../shared/routines/connector-steps.ts';
import {
  type RoutineValue,
  SAMPLE_ID,
  type SavedRoutine,
  takesFiles,
} from '../../shared/routines/routines.ts';
import { asksClaude, readable } from '../../shared/routines/step-words.ts';
import { isLanding, type Replay, type When } from '../../shared/schedules.ts';
import { defaultsIn, type TaskOptions } from '../../shared/tasks/tasks.ts';
import { counted, formatCost, shorten, showInvisible } from '../../shared/text.ts';
import { api } from '../bridge.ts';
import { ApprovalSwitch } from '../options/approval-switch.tsx';
import { ModelFields } from '../options/model-fields.tsx';
import { useDraft } from '../stores/drafts.ts';
import { announce } from '../stores/messages.ts';
import { openTask } from '../stores/navigation.ts';
import { useSetup } from '../stores/setup.ts';
import { DesktopPicker } from '../task-form/desktop-picker.tsx';
import { desktopWords, finishDraft } from '../task-form/task-draft.ts';
import { TaskFiles, withFiles } from '../task-form/task-files.tsx';
import { MODE_SUMMARIES } from '../task-form/task-form.tsx';
import { Labelled } from '../widgets/field.tsx';
import { Form } from '../widgets/form.tsx';
import { FormFooter } from '../widgets/form-footer.tsx';
import { isEnter } from '../widgets/keys.ts';
import { Page } from '../widgets/page.tsx';
import { useWork } from '../widgets/use-work.ts';
import { RoutineApproval } from './approval/routine-card.tsx';
import { openRoutines, PLACE_KEY, sampleOptions } from './places.ts';
import { RecordedDesktop } from './recorded-desktop.tsx';
import { openRows } from './rows-choice.ts';
import { runDefaults } from './run-defaults.ts';
import { StepList } from './step-list.tsx';
import { ValueField } from './value-field.tsx';
import { finishWhen, startingWhen, WhenFields } from './when-fields.tsx';

/** Only what the person changed. A `when` of null is their choice of now. */
interface Choices {
  values?: Record<string, string>;
  options?: Partial<TaskOptions>;
  useModel?: boolean;
  when?: When | null;
}

function takeoverHint(routine: SavedRoutine, useModel: boolean, keyMissing: boolean): string {
  const at = asksClaude(routine)
    ? 'at a step that asks Claude, or if the screen differs'
    : 'if the screen differs';
  if (!useModel) return `Nothing is sent to a model. The replay stops ${at}.`;
  return keyMissing
    ? `There is no API key yet, so for now the replay stops ${at}.`
    : `Claude is used, at the usual cost, only ${at}.`;
}

export function RunForm({ routine, scheduling }: { routine: ListedRoutine; scheduling?: boolean }) {
  const scope = `routine-run:${routine.id}`;
  const [choices = {}, keep] = useDraft<Choices>(scope);
  const [, setPlace] = useDraft(PLACE_KEY);
  const settings = useSetup((state) => state.settings);
  const keyMissing = useSetup(({ key }) => key?.source === null);
  const { busy, problem, run } = useWork();
  const [card, setCard] = useState<RoutineCard>();
  const form = useRef<HTMLFormElement>(null);
  useEffect(() => form.current?.querySelector<HTMLElement>('.routine-value, :checked')?.focus(), []);

  const connectors = showInvisible(connectorsOf(routine).join(', '));
  const sample = routine.id === SAMPLE_ID;
  const options = {
    ...(sample ? sampleOptions() : runDefaults(defaultsIn(settings), routine.last)),
    ...choices.options,
  };
  const { values = {}, useModel = !sample && !keyMissing && routine.last?.useModel !== false } = choices;
  const { when = scheduling ? startingWhen('daily') : null } = choices;
  const change = (part: Partial<TaskOptions>) =>
    keep({ ...choices, options: { ...choices.options, ...part } });
  const given = ({ name }: RoutineValue) => (Object.hasOwn(values, name) ? values[name] : undefined);

  const landing = when && isLanding(when) ? [when.value] : [];
  const asked = routine.values.filter(({ name }) => !landing.includes(name));

  function workOf(): Replay {
    // Dropped files may stand for a value that takes files.
    const isDropped = (value: RoutineValue) => takesFiles(value) && Boolean(options.files?.length);
    const missing = asked.find((value) => value.default === undefined && !given(value) && !isDropped(value));
    if (missing) throw new Failure(`“${missing.name}” needs a value.`, 'Fill it in.');
    const entered = asked.filter((value) => (takesFiles(value) ? given(value) : given(value) !== undefined));
    return {
      routine: routine.id,
      values: Object.fromEntries(entered.map((value) => [value.name, given(value) ?? ''])),
      useModel,
      options: finishDraft({ text: routine.name, options }).options,
    };
  }

  async function showCard(): Promise<void> {
    const found = await api.getRoutineCard({ ...workOf(), vary: landing, again: true });
    if (!found)
      throw new Failure('Deskhand foresees nothing in this routine that would ask.', 'It needs no approval.');
    setCard(found);
  }

  async function submit(): Promise<void> {
    const work = workOf();
    const id = await (when ? api.addSchedule({ when: finishWhen(when), work }) : api.runRoutine(work));
    // As for a task, the desktop carries over, and a looser approval mode must not.
    keep({ options: { desktop: options.desktop } });
    setPlace({ page: 'list', focus: id });
    if (when) announce('Scheduled.');
    else openTask(id);
  }

  async function forEachRow(): Promise<void> {
    openRows({
      routine: routine.id,
      values,
      useModel,
      options: finishDraft({ text: routine.name, options }).options,
    });
    keep({ options: { desktop: options.desktop } });
  }

  function cancel(): void {
    keep({ ...choices, when: undefined });
    openRoutines({ page: 'list', focus: routine.id });
  }

  const title = `${when ? 'Schedule' : 'Run'} “${routine.name}”`;
  if (card) {
    return (
      <Page title={title}>
        <RoutineApproval
          card={card}
          next={when ? 'add the schedule' : 'run'}
          onApproved={submit}
          onCancel={() => setCard(undefined)}
        />
      </Page>
    );
  }
  return (
    <Page title={title}>
      <Form
        ref={form}
        className="task-form"
        onSubmit={() => run(submit)}
        onKeyDown={(event) => event.ctrlKey && isEnter(event) && form.current?.requestSubmit()}
        onDrop={({ dataTransfer: { files } }) => files.length > 0 && change(withFiles(options, files))}
      >
        <details>
          <summary className="muted" dir="auto">
            {counted(routine.steps.length, 'step')}: {shorten(readable(routine.goal), 200)}
          </summary>
          <StepList steps={routine.steps} />
        </details>
        {asked.length > 0 && (
          <div className="field-grid">
            {asked.map((value) => (
              <ValueField
                key={value.name}
                value={value}
                text={given(value) ?? value.default ?? ''}
                onChange={(text) => keep({ ...choices, values: { ...values, [value.name]: text } })}
              />
            ))}
          </div>
        )}
        <WhenFields
          value={when ?? undefined}
          fileValues={routine.values.filter(takesFiles).map(({ name }) => name)}
          onChange={(next) => keep({ ...choices, when: next ?? null })}
        />
        <DesktopPicker scope={scope} value={options.desktop} onChange={(desktop) => change({ desktop })} />
        <RecordedDesktop
          routine={routine}
          chosen={options.desktop}
          onChoose={(desktop) => change({ desktop })}
        />
        <Labelled
          label="Ask before"
          hint={connectors && `It uses connectors, which work outside the sandbox: ${connectors}.`}
        >
          <ApprovalSwitch value={options.approval} onChange={(approval) => change({ approval })} />
        </Labelled>
        <label className="check">
          <input
            type="checkbox"
            checked={useModel}
            onChange={({ target }) => keep({ ...choices, useModel: target.checked })}
          />
          <span>
            Let Claude take over <span className="hint">{takeoverHint(routine, useModel, keyMissing)}</span>
          </span>
        </label>
        <details>
          <summary>
            <span className="field-label">Files, model and limits</span>{' '}
            <span className="hint">
              up to {counted(options.maxSteps, 'step')} and {formatCost(options.maxCost)}
            </span>
          </summary>
          <div className="stack">
            <TaskFiles options={options} onChange={change} />
            <ModelFields scope={scope} value={options} eager onChange={change} />
          </div>
        </details>
        <FormFooter problem={problem}>
          <button
            type="submit"
            className="button primary"
            aria-disabled={busy}
            aria-keyshortcuts="Control+Enter"
          >
            {when ? 'Add the schedule' : 'Run'} <kbd aria-hidden>Ctrl+Enter</kbd>
          </button>
          {!sample && options.approval.mode === 'risky' && (
            <button type="button" className="button" aria-disabled={busy} onClick={() => run(showCard)}>
              Approve beforehand…
            </button>
          )}
          {!when && !sample && routine.values.length > 0 && (
            <button type="button" className="button" onClick={() => run(forEachRow)}>
              For each row…
            </button>
          )}
          <button type="button" className="button" onClick={cancel}>
            Cancel
          </button>
          <span className="hint">
            {desktopWords(options.desktop)} · {MODE_SUMMARIES[options.approval.mode]}
          </span>
        </FormFooter>
      </Form>
    </Page>
  );
}
