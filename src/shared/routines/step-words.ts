import { shorten, showInvisible } from '../text.ts';
import { CONNECTOR_TOOL } from './connector-steps.ts';
import type { Anchor, Reading, Routine, RoutineStep, RoutineValue, StepOf } from './routines.ts';
import { fillSlots, literal } from './texts.ts';

export interface StepWords {
  /** One line, with no full stop. Named values read as ‹name›. */
  title: string;
  /** All of the text, command or address. A review must show it, since the title is cut short. */
  detail?: string;
}

const FOLDERS: Record<string, string> = { work: 'work folder', home: 'home', name: 'work folder’s name' };
const NOUNS: Record<string, string> = {
  'push button': 'button',
  'toggle button': 'button',
  'check box': 'checkbox',
  'combo box': 'list',
  'page tab': 'tab',
  'table cell': 'cell',
  'password text': 'password field',
  'document web': 'page',
  entry: 'field',
  text: 'field',
};
const VERBS: Record<StepOf<'pointer'>['gesture'], string> = {
  left_click: 'Click',
  right_click: 'Right-click',
  middle_click: 'Middle-click',
  double_click: 'Double-click',
  triple_click: 'Triple-click',
  left_click_drag: 'Drag',
  mouse_move: 'Point at',
  left_mouse_down: 'Press the mouse button on',
  left_mouse_up: 'Release the mouse button on',
  scroll: 'Scroll',
};

/** A routine's text as a person reads it. */
export function readable(text: string): string {
  return showInvisible(
    fillSlots(text, (kind, name) =>
      kind === 'any' ? '…' : `‹${(kind === 'folder' && FOLDERS[name]) || name}›`,
    ),
  );
}

const quoted = (text: string, length = 60): string =>
  `“${shorten(readable(text).replaceAll('\n', '↵').replaceAll('\t', '⇥'), length)}”`;

/** `the button “Send” in Mail`. It serves for a target on the screen as well. */
export function anchorWords({ readable: known, role, name, program, window, place, url }: Anchor): string {
  const where = shorten(readable(URL.parse(url ?? '')?.host || program), 40);
  if (!known || !role || place === 'window-manager')
    return window ? `the window ${quoted(window)} of ${where}` : where || 'the desktop';
  const noun = shorten(readable(NOUNS[role] ?? role), 30);
  return `the ${noun}${name ? ` ${quoted(name)}` : ''}${where ? ` in ${where}` : ''}`;
}

function pointerWords({ gesture, target, to, held, direction }: StepOf<'pointer'>): string {
  const spot = (anchor: Anchor): string => {
    const bare = !anchor.readable || anchor.place === 'window-manager';
    return `${bare ? 'a spot in ' : ''}${anchorWords(anchor)}`;
  };
  const verb = direction ? `${VERBS[gesture]} ${direction} over` : VERBS[gesture];
  return `${verb} ${spot(target)}${to ? ` to ${spot(to)}` : ''}${held ? ` with ${quoted(held)} held` : ''}`;
}

function sourceWords({ from, selector, tool = '' }: Reading): string {
  if (from === 'page') return selector ? `the part ${quoted(selector)} of the page` : 'the page';
  if (from === 'look') return `what the tool ${quoted(tool)} shows`;
  return { address: 'the page’s address', output: 'the step’s output', download: 'a new file’s name' }[from];
}

/** Completes "Expected …". */
export const readingWords = (step: Reading): string => `${quoted(step.pattern, 200)} in ${sourceWords(step)}`;

/** Made from what the step does, so that no file can describe itself falsely. */
export function stepWords(step: RoutineStep): StepWords {
  const words = (title: string, detail?: string): StepWords => ({
    title,
    detail: detail && readable(detail),
  });
  switch (step.type) {
    case 'pointer':
      return words(pointerWords(step));
    case 'type':
    case 'page_type':
      return words(`Type ${quoted(step.text)} into ${anchorWords(step.target)}`, step.text);
    case 'key': {
      const times = (step.repeat ?? 1) > 1 ? ` ${step.repeat} times` : '';
      const how =
        step.seconds === undefined ? `Press ${quoted(step.keys)}${times}` : `Hold ${quoted(step.keys)}`;
      return words(`${how} on ${anchorWords(step.target)}`, step.keys);
    }
    case 'command': {
      const where = step.folder && step.folder !== '{{folder:work}}' ? ` in ${quoted(step.folder, 200)}` : '';
      const ending = step.exitCode === 0 ? '' : `, expecting exit status ${step.exitCode}`;
      return words(`Run ${quoted(step.command)}${where}${ending}`, step.command);
    }
    case 'write':
      return words(`Write the file ${quoted(step.path, 4096)}`, step.text);
    case 'replace':
      return words(`Replace ${quoted(step.old)} in ${quoted(step.path, 4096)}`, step.text);
    case 'insert':
      return words(`Insert text after line ${step.line} of ${quoted(step.path, 4096)}`, step.text);
    case 'undo':
      return words(`Undo the last edit of ${quoted(step.path, 4096)}`);
    case 'open':
      return words(`Open ${quoted(step.url)}${step.newTab ? ' in a new tab' : ''}`, step.url);
    case 'page_click': {
      const row = step.listed?.row ? `, beside ${quoted(step.listed.row)}` : '';
      return words(`${VERBS[`${step.how ?? 'left'}_click`]} ${anchorWords(step.target)}${row}`);
    }
    case 'page_call': {
      const where = `${anchorWords(step.target)}${step.to ? ` and ${anchorWords(step.to)}` : ''}`;
      const { paths } = step.input;
      if (step.tool === 'browser_attach' && Array.isArray(paths))
        return words(`Attach ${paths.map((path) => quoted(String(path), 4096)).join(', ')} with ${where}`);
      return words(`Use the tool ${quoted(step.tool)} on ${where}`, JSON.stringify(step.input, null, 2));
    }
    case 'tab':
      return words(`${step.verb === 'close' ? 'Close' : 'Switch to'} the tab ${quoted(step.title)}`);
    case 'wait':
      return words(`Wait ${step.seconds} s`);
    case 'call': {
      const { connector, tool, arguments: given = {}, text, gone, program, args } = step.input;
      if (step.tool === 'browser_wait' && typeof text === 'string')
        return words(`Wait until ${quoted(text)} ${gone ? 'has left' : 'is on'} the page`, text);
      if (step.tool === 'start_program') {
        const command = [program, args ?? []].flat().join(' ');
        return words(`Start ${quoted(command)}`, command);
      }
      if (step.tool !== CONNECTOR_TOOL)
        return words(`Use the tool ${quoted(step.tool)}`, JSON.stringify(step.input, null, 2));
      const title = `Use the tool ${quoted(`${tool}`, 128)} of the connector ${quoted(`${connector}`)}`;
      return words(title, JSON.stringify(given, null, 2));
    }
    case 'read': {
      const which = step.pick ? `the ${step.pick} ` : '';
      return words(
        `Take ‹${step.name}› from ${which}${readingWords(step)}`,
        step.input && JSON.stringify(step.input),
      );
    }
    case 'check':
      return words(`Check for ${readingWords(step)}`, step.input && JSON.stringify(step.input));
    case 'ask':
      return words(`Ask Claude: ${shorten(readable(step.instruction), 100)}`, step.instruction);
  }
}

/** What a run must or may give, in a few words. */
export function valueWords({ kind, choices, default: usual, example }: RoutineValue): string {
  const what = { text: '', choice: '', file: 'a file, ', files: 'one or more files, ' }[kind ?? 'text'];
  const among = choices?.length
    ? `one of ${shorten(choices.map((choice) => quoted(choice)).join(', '), 300)}; `
    : '';
  if (usual !== undefined) return `${among}${quoted(literal(usual), 500_000)} by default`;
  return `${what}${among}required${example ? `; it was ${quoted(literal(example))}` : ''}`;
}

export function asksClaude({ steps }: Pick<Routine, 'steps'>): boolean {
  return steps.some(({ type }) => type === 'ask');
}
