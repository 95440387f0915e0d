import { Failure } from '../../../shared/problem.ts';
import type { XConnection } from './connection.ts';
import { unlessClosed } from './focus.ts';
import { FROM_PAGER, giveFocus, restack, TO_MANAGER } from './stacking.ts';

export type WindowVerb = 'raise' | 'maximize' | 'close';

const ADD_STATE = 1;
const NOW = 0;

/** It goes to the program itself: a window manager would end one that does not take the request. */
async function askToClose(x: XConnection, window: number): Promise<void> {
  const [protocols, request, taken] = await Promise.all([
    x.atom('WM_PROTOCOLS'),
    x.atom('WM_DELETE_WINDOW'),
    x.numberProperty(window, 'WM_PROTOCOLS'),
  ]);
  if (!taken.includes(request))
    throw new Failure('This window cannot be asked to close.', 'Use its program’s own way to quit.');
  await unlessClosed(x.request('SendClientMessage', window, window, protocols, 32, [request, NOW], 0));
}

/** Sends the request. Whether it is obeyed shows only afterwards. Each brings the window to the front. */
export async function askManager(x: XConnection, window: number, verb: WindowVerb): Promise<void> {
  if (verb === 'close') return askToClose(x, window);
  const tell = async (message: string, data: number[]): Promise<void> =>
    x.request('SendClientMessage', x.root, window, await x.atom(message), 32, data, TO_MANAGER);
  if ((await x.numberProperty(x.root, '_NET_SUPPORTING_WM_CHECK')).length === 0) {
    if (verb === 'maximize')
      throw new Failure('This display has no window manager to maximise a window.', 'Use it as it is.');
    await restack(x, window, 'top');
    return giveFocus(x, window);
  }
  await tell('_NET_ACTIVE_WINDOW', [FROM_PAGER, NOW, 0]);
  if (verb === 'raise') return;
  const both = await Promise.all(['VERT', 'HORZ'].map((way) => x.atom(`_NET_WM_STATE_MAXIMIZED_${way}`)));
  await tell('_NET_WM_STATE', [ADD_STATE, ...both, FROM_PAGER]);
}
