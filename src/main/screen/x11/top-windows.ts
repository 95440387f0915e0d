import type { XConnection } from './connection.ts';
import { unlessClosed } from './focus.ts';

const QUERY_CLIENT_IDS = 4;
const PID_MASK = 2;

export interface TopWindow {
  id: number;
  title: string;
  /** As the X server's own namespace numbers it. The server is asked, since not every program says. */
  pid?: number;
  isDialog: boolean;
}

/** The process at the other end of the connection that an id belongs to, where the server knows it. */
export async function clientPid(x: XConnection, id: number): Promise<number | undefined> {
  const { present, majorOpcode } = await x.request('QueryExtension', 'X-Resource');
  const body = Buffer.from(new Uint32Array([1, id, PID_MASK]).buffer);
  const reply = present ? await unlessClosed(x.rawRequest(majorOpcode, QUERY_CLIENT_IDS, body)) : undefined;
  return reply?.readUInt32LE(0) ? reply.readUInt32LE(36) : undefined;
}

/** The windows that the window manager has, minimised ones too. */
export async function topWindows(x: XConnection): Promise<TopWindow[]> {
  const ids = await x.numberProperty(x.root, '_NET_CLIENT_LIST');
  return Promise.all(
    ids.map(async (id) => ({
      id,
      title: (await x.textProperty(id, '_NET_WM_NAME')) ?? (await x.textProperty(id, 'WM_NAME')) ?? '',
      pid: (await clientPid(x, id)) ?? (await x.numberProperty(id, '_NET_WM_PID'))[0],
      isDialog: (await x.numberProperty(id, 'WM_TRANSIENT_FOR')).length > 0,
    })),
  );
}
