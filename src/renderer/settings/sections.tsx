import { TOOL_KINDS, type ToolKind } from '../../shared/actions/actions.ts';
import { Settings } from '../../shared/tasks/settings.ts';
import { KIND_LABELS } from '../../shared/wording/labels.ts';
import { ApprovalSwitch, MODE_HINTS } from '../options/approval-switch.tsx';
import { ModelFields } from '../options/model-fields.tsx';
import { changeSettings, useSetup } from '../stores/setup.ts';
import { Field, Labelled } from '../widgets/field.tsx';
import { numberIn } from '../widgets/parse.ts';
import { Segmented } from '../widgets/segmented.tsx';

const useSettings = () => useSetup(({ settings }) => settings);

export function ModelSection() {
  return <ModelFields scope="settings" value={useSettings()} onChange={changeSettings} />;
}

export function ApprovalSection() {
  const { approval, reviewer = true } = useSettings();
  return (
    <>
      <Labelled label="New tasks ask before" hint={MODE_HINTS[approval.mode]}>
        <ApprovalSwitch value={approval} onChange={(next) => changeSettings({ approval: next })} />
      </Labelled>
      <label className="check">
        <input
          type="checkbox"
          checked={reviewer}
          onChange={({ target }) => changeSettings({ reviewer: target.checked })}
        />
        <span>
          Let a reviewer settle what is unknown{' '}
          <span className="hint">
            A second, cheap model gets your task, the action, a picture of the screen, and what a page would
            send. Without it, you are asked.
          </span>
        </span>
      </label>
    </>
  );
}

const TOOL_HINTS: Record<ToolKind, string> = {
  shell: 'Runs commands.',
  files: 'Reads and edits files.',
  browser: 'Reads and fills in web pages directly.',
  memory: 'Remembers your preferences between tasks.',
  skills: 'Follows instructions that you installed.',
};

export function ToolsSection() {
  const { toolsOff } = useSettings();
  return (
    <>
      <p className="muted">
        Claude always has the screen, mouse and keyboard. These are often quicker and cheaper.
      </p>
      <div className="field-grid">
        {TOOL_KINDS.map((kind) => (
          <label key={kind} className="check">
            <input
              type="checkbox"
              checked={!toolsOff.includes(kind)}
              onChange={({ target }) =>
                changeSettings({
                  toolsOff: target.checked ? toolsOff.filter((other) => other !== kind) : [...toolsOff, kind],
                })
              }
            />
            <span>
              {KIND_LABELS[kind]} <span className="hint">{TOOL_HINTS[kind]}</span>
            </span>
          </label>
        ))}
      </div>
    </>
  );
}

export function RunningSection() {
  const { parallel, capture, input = 'auto' } = useSettings();
  return (
    <div className="field-grid">
      <Field
        label="Tasks at once"
        scope="settings"
        value={parallel}
        parse={numberIn(Settings.shape.parallel)}
        rule="Enter a whole number from 1 to 16."
        hint="Each needs a desktop of its own."
        onChange={(next) => changeSettings({ parallel: next })}
      />
      <Labelled label="Screen capture" hint="Automatic is faster. Choose scrot if pictures look wrong.">
        <Segmented
          label="Screen capture"
          choices={{ auto: 'Automatic', scrot: 'Always scrot' }}
          value={capture}
          onChange={(next) => changeSettings({ capture: next })}
        />
      </Labelled>
      <Labelled label="Mouse and keys" hint="Automatic is faster. Choose xdotool if clicks go missing.">
        <Segmented
          label="Mouse and keys"
          choices={{ auto: 'Automatic', xdotool: 'Always xdotool' }}
          value={input}
          onChange={(next) => changeSettings({ input: next })}
        />
      </Labelled>
    </div>
  );
}

export function AppearanceSection() {
  return (
    <Labelled label="Theme">
      <Segmented
        label="Theme"
        choices={{ system: 'System', light: 'Light', dark: 'Dark' }}
        value={useSettings().theme}
        onChange={(theme) => changeSettings({ theme })}
      />
    </Labelled>
  );
}
