/** Gives the result of a command in one page's session. */
type Ask = (method: string, params: object) => Promise<unknown>;

const CLOSE_IF_BOUND = `function (functions) {
  if (functions.some((each) => Object.getOwnPropertyDescriptor(each, 'name')?.value === 'bound send'))
    for (const socket of this) try { socket.close(); } catch {}
}`;

/**
 * In a tab that is born loading, as from a link with a target, Chromium may run the page's first scripts ahead of
 * Deskhand's. A socket from then is still held, unless the page has bound its `send`. Such a socket is closed.
 */
export async function closeUnheldSockets(ask: Ask): Promise<void> {
  const evaluate = async (expression: string) =>
    Object(Object(await ask('Runtime.evaluate', { expression })).result);
  async function all(kind: string): Promise<string | undefined> {
    const prototypeObjectId = (await evaluate(`${kind}.prototype`)).objectId;
    const found = Object(Object(await ask('Runtime.queryObjects', { prototypeObjectId })).objects);
    return found.description === 'Array(0)' ? undefined : found.objectId;
  }
  if ((await evaluate('document.scripts.length')).value === 0) return;
  const objectId = await all('WebSocket');
  if (!objectId) return;
  const functions = await all('Function');
  await ask('Runtime.callFunctionOn', {
    objectId,
    functionDeclaration: CLOSE_IF_BOUND,
    arguments: [{ objectId: functions }],
  });
  await ask('Runtime.releaseObject', { objectId: functions });
}
