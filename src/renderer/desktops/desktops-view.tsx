import './desktops.css';
import { useEffect, useRef, useState } from 'react';
import type { DesktopEntry } from '../../shared/ipc/desktops.ts';
import { Failure } from '../../shared/problem.ts';
import {
  DEFAULT_DESKTOP_NAME,
  DesktopName,
  knownName,
  type PrivateDesktopSpec,
} from '../../shared/tasks/desktops.ts';
import { api } from '../bridge.ts';
import { useDraft } from '../stores/drafts.ts';
import { openTask } from '../stores/navigation.ts';
import { useSetup } from '../stores/setup.ts';
import { Form } from '../widgets/form.tsx';
import { Note, ProblemNote } from '../widgets/note.tsx';
import { Page } from '../widgets/page.tsx';
import { useWork } from '../widgets/use-work.ts';
import { CLOSE_ANYWAY, DesktopRow, nameOf } from './desktop-row.tsx';
import { LiveView } from './live-view.tsx';
import { SandboxNotes } from './sandbox-notes.tsx';
import { useDesktops } from './use-desktops.ts';
import { useWarned } from './use-warned.tsx';

const NETWORKS = { on: 'on', off: 'off', domains: 'limited to your listed domains' };

export function DesktopsView() {
  const desktops = useDesktops();
  const usual = useSetup(({ settings }) => settings.desktop);
  const [chosen, choose] = useDraft<PrivateDesktopSpec>('desktops:spec');
  const [shownKey, show] = useDraft<string>('desktops:shown');
  const plain = {
    type: 'private',
    name: DEFAULT_DESKTOP_NAME,
    network: { mode: 'on' },
    sandbox: true,
  } as const;
  const spec = chosen ?? (usual.type === 'private' ? usual : plain);
  // Coming back to this view starts at the list.
  useEffect(() => () => show(undefined), [show]);
  if (!desktops) return <h1 className="unseen">Desktops</h1>;

  const shown = desktops.find(({ key, display }) => key === shownKey && display);
  if (shown) return <ShownDesktop desktop={shown} onBack={() => show(undefined)} />;

  const open = async (name: string) => show(await api.openDesktop({ ...spec, name }));
  const name = spec.name ?? DEFAULT_DESKTOP_NAME;
  const unused = desktops.some((desktop) => desktop.name === name) ? [] : [{ key: '', name }];
  return (
    <Page title="Desktops">
      <p className="muted">
        A private desktop has its own screen and home folder. Open one to log in to the sites that its tasks
        will need, best in Chromium or Chrome, where Claude works fastest. Nothing that you do there is
        recorded, but the next task sees the windows that you leave open.
      </p>
      <SandboxNotes value={spec} onChange={choose} />
      <ul className="panel desktop-list" aria-label="Private desktops">
        {[...unused, ...desktops].map((desktop: DesktopEntry) => (
          <DesktopRow
            key={desktop.name ?? desktop.key}
            desktop={desktop}
            stored={desktop.key !== ''}
            onOpen={async () => (desktop.name ? open(desktop.name) : show(desktop.key))}
          />
        ))}
      </ul>
      <NewDesktop names={desktops.flatMap((each) => each.name ?? [])} onOpen={open} />
      <p className="hint">
        Desktops open here with the network {NETWORKS[spec.network.mode]}, and close after 15 idle minutes,
        unless they have unsaved work.
      </p>
    </Page>
  );
}

function NewDesktop({ names, onOpen }: { names: string[]; onOpen(name: string): Promise<void> }) {
  const [text, setText] = useState('');
  const { busy, problem, run } = useWork();
  async function open(): Promise<void> {
    const name = DesktopName.safeParse(text.trim().normalize());
    const twin = name.success && knownName(name.data, names);
    if (twin)
      throw new Failure(
        `There is a desktop named “${twin}” already.`,
        'Open it above, or choose another name.',
      );
    if (name.success) return onOpen(name.data);
    throw new Failure(
      'That cannot be a desktop’s name.',
      'Use up to 40 letters, digits, spaces, - or _, and not “private”.',
    );
  }
  return (
    <Form className="stack" onSubmit={() => run(open)}>
      <div className="row">
        <input
          className="input desktop-name"
          aria-label="Name of a new desktop"
          placeholder="Name of a new desktop"
          dir="auto"
          value={text}
          onChange={({ target }) => setText(target.value)}
        />
        <button type="submit" className="button" aria-disabled={busy}>
          Create and open
        </button>
      </div>
      <ProblemNote problem={problem} />
    </Form>
  );
}

function ShownDesktop({ desktop, onBack }: { desktop: DesktopEntry; onBack(): void }) {
  const { key, display, usedBy } = desktop;
  const closing = useWarned(CLOSE_ANYWAY);
  const heading = useRef<HTMLHeadingElement>(null);
  useEffect(() => heading.current?.focus(), []);
  const toTask = usedBy && (
    <button type="button" className="button small" onClick={() => openTask(usedBy)}>
      Show the task
    </button>
  );
  return (
    <div className="desktop-shown" data-area tabIndex={-1}>
      <div className="row">
        <h1 ref={heading} className="one-line grow" dir="auto" tabIndex={-1}>
          {nameOf(desktop)}
        </h1>
        <button type="button" className="button" onClick={onBack}>
          All desktops
        </button>
        {!usedBy && (
          <button
            type="button"
            className="button"
            aria-disabled={closing.busy}
            onClick={() => closing.start((force) => api.closeDesktop({ key, force }))}
          >
            Close the desktop
          </button>
        )}
      </div>
      {!usedBy && closing.note}
      {usedBy && (
        <Note tone="active" role="status" action={toTask}>
          A task is using this desktop now, so you can only watch.
        </Note>
      )}
      <LiveView key={display} source={{ desktop: key }} usable={!usedBy} />
    </div>
  );
}
