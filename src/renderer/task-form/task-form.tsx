import './task-form.css';
import { type ReactNode, useEffect, useRef, useState } from 'react';
import type { TaskOptions } from '../../shared/tasks/tasks.ts';
import { counted, formatCost } from '../../shared/text.ts';
import { useDesktopCheck } from '../desktops/use-desktops.ts';
import { ApprovalSwitch, MODE_HINTS } from '../options/approval-switch.tsx';
import { EFFORT_LABELS, ModelFields, useModelName } from '../options/model-fields.tsx';
import { useDraft } from '../stores/drafts.ts';
import { useNavigation } from '../stores/navigation.ts';
import { Labelled } from '../widgets/field.tsx';
import { Form } from '../widgets/form.tsx';
import { FormFooter } from '../widgets/form-footer.tsx';
import { focusAtEnd, isEnter } from '../widgets/keys.ts';
import { useWork } from '../widgets/use-work.ts';
import { ConnectorPicker } from './connector-picker.tsx';
import { DesktopPicker } from './desktop-picker.tsx';
import { desktopWords, finishDraft, isUsual, type TaskDraft } from './task-draft.ts';
import { TaskFiles, withFiles } from './task-files.tsx';

/** Beside the button, since the switch itself may have scrolled out of sight. */
export const MODE_SUMMARIES = {
  every: 'asks before every action',
  risky: 'asks before risky actions',
  never: 'never asks',
};

interface Props {
  scope: string;
  draft: TaskDraft;
  submitLabel: string;
  /** Why the task cannot be sent yet. */
  blocked?: string;
  /** `change` is the part of the options that has just changed. */
  onChange(draft: TaskDraft, change: Partial<TaskOptions>): void;
  onSubmit(task: TaskDraft): Promise<void>;
  onCancel?(): void;
  /** The fields that say when it runs. */
  children?: ReactNode;
}

export function TaskForm({
  scope,
  draft,
  submitLabel,
  blocked,
  onChange,
  onSubmit,
  onCancel,
  children,
}: Props) {
  const { text, options } = draft;
  const form = useRef<HTMLFormElement>(null);
  const box = useRef<HTMLTextAreaElement>(null);
  useEffect(() => {
    const focus = () => focusAtEnd(box.current);
    focus();
    // Asking for a new task while already here goes back to the box.
    return useNavigation.subscribe(focus);
  }, []);
  const { busy, problem, run, dismiss } = useWork();
  const [dropping, setDropping] = useState(false);
  const [unfolded = false, setUnfolded] = useDraft<boolean>(`unfolded:${scope}`);
  const check = useDesktopCheck();
  const needsLook = !isUsual(options.desktop) || Boolean(check?.sandbox || check?.apps.length);
  const [placeShown = needsLook, setPlaceShown] = useDraft<boolean>(`place:${scope}`);
  const model = useModelName(options.model);
  function change(part: Partial<TaskOptions>, written = text): void {
    // What was wrong may be what has just been put right.
    dismiss();
    onChange({ text: written, options: { ...options, ...part } }, part);
  }

  return (
    <Form
      ref={form}
      className="task-form"
      data-dropping={dropping || undefined}
      onSubmit={() => {
        if (!blocked) void run(() => onSubmit(finishDraft(draft)));
      }}
      onInvalidCapture={({ target }) => (target as Element).closest('details')?.setAttribute('open', '')}
      onKeyDown={(event) => event.ctrlKey && isEnter(event) && form.current?.requestSubmit()}
      onDragOver={({ dataTransfer }) => setDropping(dataTransfer.types.includes('Files'))}
      onDragLeave={() => setDropping(false)}
      onDrop={({ dataTransfer }) => {
        setDropping(false);
        if (dataTransfer.files.length > 0) change(withFiles(options, dataTransfer.files));
      }}
    >
      <div className="task-form-box">
        <textarea
          ref={box}
          aria-label="Task"
          dir="auto"
          placeholder="Describe the task as you would to a colleague, and say how to tell when it is done."
          value={text}
          onChange={({ target }) => change({}, target.value)}
        />
        <TaskFiles options={options} onChange={change} />
      </div>
      <Labelled label="Ask before" hint={MODE_HINTS[options.approval.mode]}>
        <ApprovalSwitch value={options.approval} onChange={(approval) => change({ approval })} />
      </Labelled>
      <ConnectorPicker options={options} onChange={change} />
      <details open={placeShown} onToggle={({ currentTarget }) => setPlaceShown(currentTarget.open)}>
        <summary>
          <span className="field-label">{children ? 'Desktop and schedule' : 'Desktop'}</span>{' '}
          <span className="hint">{desktopWords(options.desktop)}</span>
        </summary>
        <div className="task-form-fields">
          <DesktopPicker scope={scope} value={options.desktop} onChange={(desktop) => change({ desktop })} />
          {children}
        </div>
      </details>
      <details open={unfolded} onToggle={({ currentTarget }) => setUnfolded(currentTarget.open)}>
        <summary>
          <span className="field-label">Model and limits</span>{' '}
          <span className="hint">
            {model} · {EFFORT_LABELS[options.effort].toLowerCase()} effort · up to{' '}
            {counted(options.maxSteps, 'step')} and {formatCost(options.maxCost)}
          </span>
        </summary>
        <ModelFields scope={scope} value={options} eager onChange={change} />
      </details>
      <FormFooter problem={problem}>
        <button
          type="submit"
          className="button primary"
          disabled={Boolean(blocked) || busy}
          aria-keyshortcuts="Control+Enter"
        >
          {submitLabel} <kbd aria-hidden>Ctrl+Enter</kbd>
        </button>
        {onCancel && (
          <button type="button" className="button" onClick={onCancel}>
            Discard changes
          </button>
        )}
        <span className="hint">
          {blocked ??
            (placeShown || unfolded
              ? `${desktopWords(options.desktop)} · ${MODE_SUMMARIES[options.approval.mode]}`
              : undefined)}
        </span>
      </FormFooter>
    </Form>
  );
}
