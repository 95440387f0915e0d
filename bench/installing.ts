/**
 * Installs real programs from this machine's package sources on one private desktop, starts each from its launcher
 * script, and looks for its window. Run it as an ordinary user. With DESKHAND_PICTURES set to a
 * folder, a screenshot of each is left there.
 */
import { join } from 'node:path';
import { execa } from 'execa';
import { createDesktops } from '../src/main/desktop/desktops.ts';
import { runScript } from '../src/main/programs/run-script.ts';
import { addPrograms } from '../src/main/sandbox/installed/changes.ts';
import { planInstall } from '../src/main/sandbox/installed/plan.ts';
import { INSIDE } from '../src/main/sandbox/sandbox.ts';
import { readShelf } from '../src/main/sandbox/shelf.ts';
import { offerSize } from '../src/shared/installs.ts';
import { messageOf } from '../src/shared/problem.ts';
import { tempFolder } from '../test/support/temp.ts';
import { type Row, timed } from './support.ts';

/** Each with its toolkit, and what it needs besides its libraries. */
const PROGRAMS = {
  galculator: 'GTK 3',
  xournalpp: 'GTK 3, plug-ins',
  geany: 'GTK 3, plug-ins, /etc',
  gnumeric: 'GTK 3, schemas, plug-ins',
  meld: 'GTK 3, Python, schemas',
  'gnome-calculator': 'GTK 4, schemas',
  'gnome-mines': 'GTK 3, schemas, /usr/games',
  'gnome-chess': 'GTK 4, schemas, /etc',
  baobab: 'GTK 4, schemas',
  speedcrunch: 'Qt',
  sqlitebrowser: 'Qt',
  kcalc: 'Qt, KDE',
  qpdfview: 'Qt, plug-ins',
};

/** Prints the title of a window that the program shows and keeps, or else what the program said. */
const START = `"$1" >/tmp/said 2>&1 & pid=$!
for turn in $(seq 200); do
  window=$(xdotool search --onlyvisible --pid $pid 2>/dev/null | tail -1); [ -n "$window" ] && break
  kill -0 $pid || break; sleep 0.2
done
sleep 3; [ -n "$window" ] && kill -0 $pid || { tail -3 /tmp/said; exit 1; }
echo $pid; xdotool getactivewindow getwindowname; grep -iE 'error|critical|fail|not found' /tmp/said | head -2`;

export async function run(): Promise<Row[]> {
  const [dataFolder, signal] = [tempFolder(), new AbortController().signal];
  const desktops = createDesktops(dataFolder);
  const spec = { type: 'private', network: { mode: 'off' }, sandbox: true } as const;
  const request = { session: 'bench', workFolder: tempFolder(), toolPlaces: {} };
  const desktop = await desktops.acquire({ ...request, options: { desktop: spec, capture: 'auto' } }, signal);
  const places = { shelf: desktop.sandbox!.shelf, dataFolder };
  const pictures = process.env.DESKHAND_PICTURES;

  async function prove(name: string): Promise<string> {
    const plan = await planInstall([name], places, signal);
    if (plan.present.length > 0) throw new Error('the system has it, so this shows nothing');
    const warnings: string[] = [];
    const time = await timed(async () => warnings.push(...(await addPrograms(plan, places, signal))));
    const [button] = readShelf(places.shelf).programs.at(-1)!.buttons;
    if (!button) throw new Error('it got no button');
    const { status, stdout } = await runScript(desktop.programs!, START, [
      join(INSIDE.setup, 'launch', button.id),
    ]);
    if (status !== 0) throw new Error(`it showed no window: ${stdout.toString().replaceAll('\n', ' ')}`);
    const [pid = '', title, ...said] = stdout.toString().trim().split('\n');
    const env = { DISPLAY: desktop.address.display, XAUTHORITY: desktop.address.xauthority };
    if (pictures) await execa('scrot', ['-o', join(pictures, `${name}.png`)], { env });
    await runScript(desktop.programs!, 'kill -KILL $1', [pid]);
    return [`“${title}”`, `${(time / 1000).toFixed(1)} s`, offerSize(plan), ...warnings, ...said].join('; ');
  }

  const rows: Row[] = [];
  const user = process.getuid?.() === 0 ? 'root' : 'an ordinary user';
  for (const [name, needs] of Object.entries(PROGRAMS)) {
    const outcome = await prove(name).then(
      (ours) => ({ ours, met: true }),
      (error) => ({ ours: messageOf(error), met: false }),
    );
    console.error(name, outcome);
    rows.push({
      measure: `Install ${name} (${needs}) as ${user}`,
      against: '',
      target: 'its window opens',
      ...outcome,
    });
  }
  await desktop.release();
  await desktops.close();
  return rows;
}
