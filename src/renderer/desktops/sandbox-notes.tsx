import type { SessionSummary } from '../../shared/sessions/summary.ts';
import type { PrivateDesktopSpec } from '../../shared/tasks/desktops.ts';
import { api } from '../bridge.ts';
import { attempt } from '../stores/messages.ts';
import { openTask } from '../stores/navigation.ts';
import { ArmedButton } from '../widgets/armed-button.tsx';
import { Note } from '../widgets/note.tsx';
import { useWork } from '../widgets/use-work.ts';
import { BrowserOffer } from './browser-offer.tsx';
import { useDesktopCheck } from './use-desktops.ts';

interface Props {
  value: PrivateDesktopSpec;
  onChange(value: PrivateDesktopSpec): void;
}

/** What stands in a private desktop's way here, and the choice to run without the sandbox. */
export function SandboxNotes({ value, onChange }: Props) {
  const check = useDesktopCheck();
  const button = (label: string, spec: PrivateDesktopSpec) => (
    <button type="button" className="button small" onClick={() => onChange(spec)}>
      {label}
    </button>
  );
  if (!value.sandbox) {
    return (
      <Note tone="attention" icon="alert" action={button('Use the sandbox', { ...value, sandbox: true })}>
        With no sandbox, programs on this desktop run as you, and can reach all your files and the network.
        {value.network.mode !== 'on' &&
          ' Only the sandbox can limit the network, so use it or turn the network on.'}
      </Note>
    );
  }
  return (
    <>
      {check?.sandbox && (
        <Note
          tone="bad"
          icon="alert"
          action={
            check.sandbox.remedy === 'no-sandbox' &&
            button('Run without the sandbox', { ...value, sandbox: false })
          }
        >
          <strong>{check.sandbox.cause}</strong> {check.sandbox.fix}
        </Note>
      )}
      {check?.apps.map(({ cause, fix }) => (
        <Note key={cause} tone="attention">
          <strong>{cause}</strong> {fix}
        </Note>
      ))}
      {!!check?.apps.length && <BrowserOffer />}
    </>
  );
}

/** Queues the same task afresh, so that the choice is recorded from its start. */
export function RetryWithoutSandbox({ summary: { id, task, options } }: { summary: SessionSummary }) {
  const { busy, run } = useWork();
  if (options.desktop.type !== 'private') return null;
  const desktop = { ...options.desktop, sandbox: false, network: { mode: 'on' } } as const;
  async function retry(): Promise<void> {
    openTask(await api.addTask({ text: task, options: { ...options, desktop } }));
    await api.dismissSession({ session: id });
  }
  return (
    <ArmedButton
      title="Its programs can then reach all your files and the network"
      aria-disabled={busy}
      onClick={() => run(() => attempt(retry()))}
    >
      Run without the sandbox{options.desktop.network.mode !== 'on' && ' or the network limit'}
    </ArmedButton>
  );
}
