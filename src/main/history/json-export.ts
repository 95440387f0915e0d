import { type ExportSource, picturesIn } from './source.ts';

/** Rises only when a field is removed or changes its meaning. docs/history.md describes the format. */
const VERSION = 1;

/** One JSON object, with each event and each picture on a line of its own. */
export async function* jsonExport({ summary, events, readPicture }: ExportSource): AsyncGenerator<string> {
  const head = { format: 'deskhand-session', version: VERSION, exportedAt: Date.now(), session: summary };
  yield `${JSON.stringify(head).slice(0, -1)},\n"events":[`;
  for (const [index, event] of events.entries()) yield `${index > 0 ? ',' : ''}\n${JSON.stringify(event)}`;
  yield '\n],\n"pictures":{';
  let comma = '';
  for (const { hash, mediaType } of picturesIn(events)) {
    const bytes = await readPicture?.(hash);
    if (!bytes) continue;
    const picture = { mediaType, data: Buffer.from(bytes).toString('base64') };
    yield `${comma}\n${JSON.stringify(hash)}:${JSON.stringify(picture)}`;
    comma = ',';
  }
  yield '\n}}\n';
}
