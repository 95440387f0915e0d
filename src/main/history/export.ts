import { randomUUID } from 'node:crypto';
import { createWriteStream } from 'node:fs';
import { rename, rm } from 'node:fs/promises';
import { dirname, extname, join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { Failure, messageOf } from '../../shared/problem.ts';
import type { ShownEvent } from '../../shared/sessions/events.ts';
import { ExportFormat } from '../../shared/sessions/history.ts';
import type { Redactor } from '../secrets/redactor.ts';
import type { Store } from '../store/store.ts';
import { jsonExport } from './json-export.ts';
import { maskedHistory } from './masked-history.ts';
import { htmlReport } from './report/report.ts';
import type { ExportSource } from './source.ts';

export interface ExportRequest {
  session: string;
  file: string;
  format: ExportFormat;
  pictures: boolean;
  signal?: AbortSignal;
}

const WRITERS = { html: htmlReport, json: jsonExport };

const FIXES: Record<string, [cause: string, fix: string]> = {
  ENOENT: ['its folder does not exist', 'Make the folder, or choose another.'],
  ENOTDIR: ['its folder does not exist', 'Make the folder, or choose another.'],
  EISDIR: ['it is a folder', 'Choose another name.'],
  EACCES: ['you may not write there', 'Choose another folder.'],
  EROFS: ['you may not write there', 'Choose another folder.'],
  ENOSPC: ['the disk is full', 'Free some room, or leave the pictures out.'],
};

export function formatOf(file: string): ExportFormat | undefined {
  return ExportFormat.safeParse(extname(file).slice(1).toLowerCase()).data;
}

/** Without its links to stored file contents and output, and with no secret in a folder or file that was chosen. */
function shareableEvent(event: ShownEvent, secrets: Redactor): ShownEvent {
  if ('options' in event) return { ...event, options: secrets.redactDeep(event.options) };
  if (event.type !== 'step_finished') return event;
  if (event.view?.type === 'edit') return { ...event, view: { ...event.view, before: null, after: null } };
  if (event.view?.type === 'terminal') return { ...event, view: { ...event.view, whole: undefined } };
  return event;
}

/** Writes piece by piece, holding few pictures at a time. The file appears whole or not at all. */
export async function writeExport(store: Store, secrets: Redactor, request: ExportRequest): Promise<void> {
  const { session, file, format, pictures, signal } = request;
  const history = maskedHistory(store, async () => secrets);
  const [summary, events] = await Promise.all([history.summary(session), history.shownEvents(session)]);
  const source: ExportSource = {
    summary: { ...summary, options: secrets.redactDeep(summary.options) },
    events: events.map((event) => shareableEvent(event, secrets)),
    readPicture: pictures ? store.blobs.get : undefined,
  };
  const draft = join(dirname(file), `.deskhand-${randomUUID()}.partial`);
  const output = createWriteStream(draft, { mode: 0o600, flags: 'wx', flush: true });
  const closed = new Promise<void>((resolve) => output.once('close', resolve));
  try {
    await pipeline(WRITERS[format](source), output, { signal });
    await closed;
    await rename(draft, file);
  } catch (error) {
    // Stopped early, the stream may not have made the file yet.
    output.destroy();
    await closed;
    await rm(draft, { force: true }).catch(() => {});
    const { code, syscall } = error as NodeJS.ErrnoException;
    if (!syscall) throw error;
    const [cause, fix] = FIXES[code ?? ''] ?? [messageOf(error), 'Choose another place.'];
    throw new Failure(`${file} could not be written: ${cause}.`, fix, { cause: error });
  }
}
