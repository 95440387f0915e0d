import './settings-view.css';
import type { ShortcutName } from '../../shared/shortcuts.ts';
import { useAnswer } from '../stores/queries.ts';
import { Page } from '../widgets/page.tsx';
import { ScrollBox } from '../widgets/scroll-box.tsx';

type Shortcut = [does: string, keys: string];

const GLOBAL: [ShortcutName, string][] = [
  ['approve', 'Approve the request on show'],
  ['deny', 'Deny the request on show'],
  ['stop', 'Stop all tasks'],
];

const GROUPS: Record<string, Shortcut[]> = {
  'Getting about': [
    ['New task', 'Ctrl+N'],
    ['History', 'Ctrl+K'],
    ['Settings', 'Ctrl+,'],
    ['This list', 'F1'],
    ['Next or previous area of the window', 'F6 / Shift+F6'],
  ],
  Tasks: [
    ['Start the task that you have written', 'Ctrl+Enter'],
    ['Move a queued task', 'Alt+Up / Alt+Down'],
    ['Previous or next step', 'Up / Down'],
    ['Follow the newest step again', 'End'],
    ['New line in a message to Claude', 'Shift+Enter'],
    ['Get the keyboard back from a desktop that you are using', 'Shift+Esc'],
  ],
  Window: [
    ['Zoom in or out', 'Ctrl++ / Ctrl+-'],
    ['Actual size', 'Ctrl+0'],
    ['Full screen', 'F11'],
    ['Quit', 'Ctrl+Q'],
  ],
};

export function ShortcutsView() {
  const registered = useAnswer('getShortcuts');
  const global = GLOBAL.flatMap(([name, does]): Shortcut[] => {
    const keys = registered?.[name];
    return keys ? [[does, keys]] : [];
  });
  const lacking =
    registered && global.length < GLOBAL.length
      ? 'Only those that this desktop granted are listed. Another program may hold the rest, and Wayland often grants none.'
      : undefined;
  return (
    <Page title="Keyboard shortcuts">
      <ScrollBox label="Shortcuts" className="stack">
        <Group title="In any program" shortcuts={global} note={lacking} />
        {Object.entries(GROUPS).map(([title, shortcuts]) => (
          <Group key={title} title={title} shortcuts={shortcuts} />
        ))}
      </ScrollBox>
    </Page>
  );
}

function Group({ title, shortcuts, note }: { title: string; shortcuts: Shortcut[]; note?: string }) {
  return (
    <section className="panel stack settings-section" aria-label={title}>
      <h2>{title}</h2>
      <dl className="shortcut-list">
        {shortcuts.map(([does, keys]) => (
          <div key={does}>
            <dt>{does}</dt>
            <dd>
              <kbd>{keys}</kbd>
            </dd>
          </div>
        ))}
      </dl>
      {note && <p className="hint">{note}</p>}
    </section>
  );
}
