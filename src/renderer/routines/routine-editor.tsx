import { type ReactNode, useId, useState } from 'react';
import { Failure } from '../../shared/problem.ts';
import { nameableTexts, removeStep, rename } from '../../shared/routines/edits.ts';
import type { RoutineDraft, RoutineStep } from '../../shared/routines/routines.ts';
import { readable } from '../../shared/routines/step-words.ts';
import { counted } from '../../shared/text.ts';
import { api } from '../bridge.ts';
import { announce } from '../stores/messages.ts';
import { ArmedButton } from '../widgets/armed-button.tsx';
import { Labelled } from '../widgets/field.tsx';
import { FormFooter } from '../widgets/form-footer.tsx';
import { Note } from '../widgets/note.tsx';
import { Page } from '../widgets/page.tsx';
import { Popover } from '../widgets/popover.tsx';
import { useWork } from '../widgets/use-work.ts';
import { FlagList } from './flag-list.tsx';
import { parkFocus, takeFocus } from './focus.ts';
import { openRoutines } from './places.ts';
import { ReadingForm } from './reading-form.tsx';
import { RecordedScreen } from './recorded-screen.tsx';
import { StepForm } from './step-form.tsx';
import { StepList } from './step-list.tsx';
import { ValueForm } from './value-form.tsx';
import { OutputList, ValueList } from './value-list.tsx';

const TITLES: Record<RoutineDraft['origin'], string> = {
  session: 'Save as a routine',
  import: 'Review this routine',
  update: 'Update the routine',
  saved: 'Edit the routine',
};

interface Props {
  draft: RoutineDraft;
  /** Undefined discards it. */
  onChange(draft: RoutineDraft | undefined): void;
}

export function RoutineEditor({ draft, onChange }: Props) {
  const { name, goal, steps, flags, notes, origin, replaces } = draft;
  const [earlier, setEarlier] = useState<RoutineDraft[]>([]);
  const { busy, problem, run } = useWork();
  const nameId = useId();

  function edit(next: RoutineDraft, spoken: string): void {
    setEarlier([...earlier, draft]);
    onChange(next);
    announce(spoken);
  }

  const attempt = (make: () => RoutineDraft, spoken: string) => run(async () => edit(make(), spoken));

  /** A form in a popover, which closes when it has made its edit. */
  const editor = (
    label: string,
    spoken: string,
    form: (onDone: (next: RoutineDraft) => void) => ReactNode,
  ) => (
    <Popover label={label} className="button small quiet" face={label}>
      {(close) =>
        form((next) => {
          close();
          edit(next, spoken);
        })
      }
    </Popover>
  );

  function undo(): void {
    const last = earlier.at(-1);
    if (!last) return;
    setEarlier(earlier.slice(0, -1));
    onChange(rename(last, name));
    announce('Undone.');
  }

  function leave(focus = replaces): void {
    onChange(undefined);
    openRoutines({ page: 'list', focus });
  }

  async function save(): Promise<void> {
    if (!name.trim()) throw new Failure('The routine has no name.', 'Give it one.');
    if (steps.length === 0)
      throw new Failure('The routine has no steps left.', 'Undo a removal, or discard it.');
    leave((await api.saveRoutine(draft)).id);
    announce('Saved.');
  }

  const actions = (step: RoutineStep, about: string) => (
    <>
      {step.screen && origin !== 'import' && (
        <Popover label="Screen as recorded" className="button small quiet" face="Screen">
          {() => step.screen && <RecordedScreen screen={step.screen} routine={replaces} />}
        </Popover>
      )}
      {nameableTexts(step).length > 0 &&
        editor('Make a value', 'The value is named.', (onDone) => (
          <ValueForm draft={draft} step={step} onDone={onDone} />
        ))}
      {editor('Edit', 'The step is changed.', (onDone) => (
        <StepForm draft={draft} step={step} onDone={onDone} />
      ))}
      <button
        type="button"
        className="button small quiet"
        aria-describedby={about}
        onClick={({ detail, currentTarget }) => {
          // The second click of a double click would land on the row that has moved up.
          if (detail > 1) return;
          const next = currentTarget.closest('li')?.nextElementSibling?.querySelector('button');
          if (next?.popoverTargetElement) next.focus();
          else parkFocus();
          attempt(() => removeStep(draft, step.id), 'The step is removed.');
        }}
      >
        Remove
      </button>
    </>
  );

  return (
    <Page title={TITLES[origin]}>
      {origin === 'import' && (
        <Note tone="attention" icon="alert">
          <strong>Read every step before you add it.</strong> It can do all that is listed here. It brings no
          secret and no permission, so your own approval settings apply when it runs.
        </Note>
      )}
      {draft.byModel && (
        <Note icon="check">
          <strong>Claude drafted this.</strong> With the recorded values it does just what the session did.
          Check that all that changes from run to run is a value or a result.
        </Note>
      )}
      <div className="field">
        <label className="field-label" htmlFor={nameId}>
          Name
        </label>
        <input
          ref={takeFocus}
          id={nameId}
          className="input"
          dir="auto"
          maxLength={80}
          value={name}
          onChange={({ target }) => onChange(rename(draft, target.value))}
        />
      </div>
      <Labelled label="Goal" hint="Claude is told this if it ever takes over.">
        <p className="prose" dir="auto">
          {readable(goal)}
        </p>
      </Labelled>
      <FlagList draft={draft} onEdit={edit} />
      <ValueList draft={draft} onEdit={attempt} />
      <OutputList draft={draft} onEdit={attempt} />
      <section aria-label="Steps">
        <h2 className="eyebrow">{counted(steps.length, 'step')}</h2>
        {steps.length > 0 && (
          <StepList steps={steps} flagged={flags.flatMap((flag) => flag.steps)} actions={actions} />
        )}
        {steps.length > 0 && (
          <div className="row routine-footnote">
            {editor('Take a result', 'The step is added.', (onDone) => (
              <ReadingForm type="read" draft={draft} onDone={onDone} />
            ))}
            {editor('Add a check', 'The step is added.', (onDone) => (
              <ReadingForm type="check" draft={draft} onDone={onDone} />
            ))}
            {!steps.some(({ type }) => type === 'check') && (
              <span className="hint">Nothing checks yet that a run has worked.</span>
            )}
          </div>
        )}
        {notes.length > 0 && <p className="hint routine-footnote">{notes.join(' ')}</p>}
      </section>
      <FormFooter problem={problem}>
        <ArmedButton
          className="button primary"
          aria-disabled={busy || flags.length > 0}
          onClick={() => flags.length === 0 && run(save)}
        >
          {origin === 'import' ? 'Add to my routines' : 'Save the routine'}
        </ArmedButton>
        <button type="button" className="button" onClick={() => leave()}>
          {replaces ? 'Discard changes' : 'Discard'}
        </button>
        <button type="button" className="button quiet" aria-disabled={earlier.length === 0} onClick={undo}>
          Undo
        </button>
        {flags.length > 0 && (
          <span className="hint toned" data-tone="attention">
            {counted(flags.length, 'thing')} to decide first
          </span>
        )}
      </FormFooter>
    </Page>
  );
}
