import type { Target } from '../../../shared/effects.ts';
import type { DisplayAddress, Targets } from '../desktop.ts';
import { connectDisplay, type XConnection } from '../x11/connection.ts';
import { focusedWindow, type WindowFacts, windowAt } from './windows.ts';

export async function openTargets(address: DisplayAddress, _busAddress?: string): Promise<Targets> {
  let x: Promise<XConnection> | undefined;
  async function read(find: (x: XConnection) => Promise<WindowFacts>): Promise<Target> {
    x ??= connectDisplay(address);
    const facts = await x.then(find).catch((): WindowFacts => ({ program: '', title: '' }));
    const target = { readable: false, role: '', name: '', program: facts.program, window: facts.title };
    return facts.manager ? { ...target, readable: true, place: 'window-manager' } : target;
  }
  return {
    at: (point) => read((connection) => windowAt(connection, point)),
    focused: () => read(async (connection) => (await focusedWindow(connection)).window),
    close: async () => (await x?.catch(() => undefined))?.close(),
  };
}
