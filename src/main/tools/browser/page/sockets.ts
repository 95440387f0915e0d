import { randomUUID } from 'node:crypto';

/** The function by which a page or a worker reports to Deskhand, and the one by which it is answered. */
export const REPORT = '__deskhandReport';
export const ANSWER = '__deskhandAnswer';
/** Only Deskhand can answer, not a script in the page. */
export const ANSWER_KEY = randomUUID();

/**
 * The browser's protocol can hold requests, but not WebSocket messages. So this runs before any script, in every
 * frame and worker, and has each message wait for an answer. A socket's messages keep their order.
 */
function holdSockets(report: string, answer: string, key: string): void {
  if (answer in globalThis) return;
  const tell = (news: object): void => Reflect.get(globalThis, report)(JSON.stringify(news));
  const waiting = new Map<number, (allowed: boolean) => void>();
  const queues = new WeakMap<WebSocket, Promise<unknown>>();
  const { send, close } = WebSocket.prototype;
  const [Reader, Bytes] = [FileReader, Blob];
  let count = 0;

  Object.defineProperty(globalThis, answer, {
    value: (given: string, id: number, allowed: boolean) => given === key && waiting.get(id)?.(allowed),
  });

  function enqueue(socket: WebSocket, job: () => unknown): void {
    const done: Promise<unknown> = Promise.resolve(queues.get(socket))
      .then(job)
      .catch(() => {})
      .then(() => queues.get(socket) === done && queues.delete(socket));
    queues.set(socket, done);
  }

  WebSocket.prototype.send = function (data) {
    if (this.readyState !== this.OPEN) return send.call(this, data);
    // A copy, since the page may reuse its buffer.
    const message =
      data instanceof Bytes || data instanceof ArrayBuffer || ArrayBuffer.isView(data)
        ? new Bytes([data as BlobPart])
        : `${data}`;
    const id = ++count;
    const allowed = new Promise<boolean>((resolve) => waiting.set(id, resolve)).finally(() =>
      waiting.delete(id),
    );
    const reader = new Reader();
    reader.onload = () => tell({ id, url: this.url, base64: `${reader.result}`.split(',').at(-1) });
    if (typeof message === 'string') tell({ id, url: this.url, text: message });
    else reader.readAsDataURL(new Bytes([message], { type: 'application/octet-stream' }));
    enqueue(this, async () => (await allowed) && send.call(this, message));
  };
  WebSocket.prototype.close = function (...given) {
    if (queues.has(this)) enqueue(this, () => close.apply(this, given));
    else close.apply(this, given);
  };
  // These cannot be held. Pages that use them fall back on the others.
  for (const name of ['WebSocketStream', 'WebTransport']) Reflect.deleteProperty(globalThis, name);
  // Nor can a page that is preloaded for a service worker, which then fetches it itself.
  const preloads = globalThis.NavigationPreloadManager?.prototype;
  if (preloads) preloads.enable = preloads.disable;
  for (const type of ['pointerdown', 'keydown'])
    addEventListener(type, ({ isTrusted }) => isTrusted && tell({}), { capture: true, passive: true });
  addEventListener(
    'input',
    (event) => {
      const [field] = event.composedPath();
      if (
        field instanceof HTMLInputElement &&
        /password|cc-|one-time-code/.test(field.type + field.autocomplete)
      )
        tell({ secretName: field.name || field.id });
    },
    { capture: true, passive: true },
  );
}

export const SOCKETS_SOURCE = `(${holdSockets})('${REPORT}', '${ANSWER}', '${ANSWER_KEY}')`;
