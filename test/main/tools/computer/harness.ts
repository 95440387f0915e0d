import { Transformer } from '@napi-rs/image';
import type { Desktop } from '../../../../src/main/desktop/desktop.ts';
import { modelInfo } from '../../../../src/main/model/models.ts';
import { openScreen, type ScreenOptions } from '../../../../src/main/screen/screen.ts';
import type { DisplayAddress } from '../../../../src/main/screen/x11/address.ts';
import { connectDisplay } from '../../../../src/main/screen/x11/connection.ts';
import { computerTool } from '../../../../src/main/tools/computer/index.ts';
import type { RunContext, Tool, ToolContext } from '../../../../src/main/tools/tool.ts';
import type { Target } from '../../../../src/shared/actions/effects.ts';
import type { Picture } from '../../../../src/shared/pictures.ts';

export const UNREADABLE: Target = { readable: false, role: '', name: '', program: 'xterm', window: 'Shell' };
export const NEVER = new AbortController().signal;

export type Computer = Awaited<ReturnType<typeof openComputer>>;

export function runContext(signal = NEVER, reveal = (text: string) => text): RunContext {
  return { signal, reveal, output() {}, redact: (text) => text, keep: async () => '' };
}

/** The real tool on a real display. Only what is under the pointer and in focus is made up, in `seen`. */
export async function openComputer(
  address: DisplayAddress,
  { model = 'claude-sonnet-5-6', ...options }: Partial<ScreenOptions> & { model?: string } = {},
) {
  const screen = await openScreen(address, { capture: 'auto', ...options });
  const seen = { at: UNREADABLE, focused: UNREADABLE };
  const targets = { at: async () => seen.at, focused: async () => seen.focused, close: async () => {} };
  const desktop = { address, screen, targets, spec: { type: 'display', ...address } } as unknown as Desktop;
  const toolFor = async (id: string) =>
    (await computerTool.open({ desktop, model: modelInfo(id) } as ToolContext)) as Tool;
  const tool = await toolFor(model);
  const parse = (name: string, input: unknown = {}) =>
    tool.parse({ id: 'call', toolset: 'computer', name, input })!;
  async function act(name: string, input: unknown = {}, signal = NEVER) {
    const action = parse(name, input);
    await action.describe(signal);
    return action.run(runContext(signal));
  }
  return { screen, desktop, tool, toolFor, seen, parse, act, close: () => screen.close() };
}

export async function colourAt(picture: Picture | undefined, x: number, y: number) {
  const pixels = await new Transformer(picture!.bytes).rawPixels();
  const step = pixels.length / (picture!.width * picture!.height);
  const start = (y * picture!.width + x) * step;
  return `#${pixels.toString('hex', start, start + 3)}`;
}

/** What the server says is down, and everything about the keyboard that typing might leave changed. */
export async function inputState(address: DisplayAddress) {
  const x = await connectDisplay(address);
  try {
    const xkb = (await x.extension('xkb'))!;
    const { lockedMods, lockedGroup } = await x.call<any>((done) => xkb.GetState(xkb.UseCoreKbd, done));
    const keys = [...(await x.request('QueryKeymap'))].some((bits) => bits !== 0);
    const buttons = ((await x.request('QueryPointer', x.root)).keyMask & 0x1f00) !== 0;
    const keymap = (await x.request('GetKeyboardMapping', 8, 248)).map((row) =>
      row.join().replace(/(,0)+$/, ''),
    );
    return { held: keys || buttons, lockedMods, lockedGroup, keymap };
  } finally {
    x.close();
  }
}

export async function setLocks(address: DisplayAddress, { caps = false, num = false, group = 0 }) {
  const x = await connectDisplay(address);
  const xkb = (await x.extension('xkb'))!;
  xkb.LatchLockState(xkb.UseCoreKbd, 0x12, (caps ? 2 : 0) | (num ? 0x10 : 0), true, group, 0, 0, false, 0);
  await x.sync();
  x.close();
}
