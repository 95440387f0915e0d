import { spawn } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import type { BirpcReturn } from 'birpc';
import { entryUrl } from '../util/entry.ts';
import { connect } from '../util/threads.ts';
import { unlessAborted } from '../util/waiting.ts';
import type { Reader } from './document-reader.entry.ts';
import { beyond } from './faults.ts';
import { MAX_DOCUMENT_BYTES, MAX_MEMORY_MB, MAX_SECONDS } from './limits.ts';
import type { DocumentFile, FindSecrets } from './model.ts';

const WASM_PAGES_PER_MB = 16;
/** The limit on processor time ends a reader that is stuck even when Deskhand has crashed. */
const LIMITED = `ulimit -c 0; ulimit -t ${4 * MAX_SECONDS}; exec "$@"`;

/** Starts a process for one file, which gets neither secrets nor keys, and ends it afterwards. */
export async function withReader<T>(
  { bytes, name }: DocumentFile,
  options: { findSecrets: FindSecrets; signal?: AbortSignal; seconds?: number },
  use: (reader: BirpcReturn<Reader, object>) => Promise<T>,
): Promise<T> {
  const { findSecrets, signal, seconds = MAX_SECONDS } = options;
  if (bytes.length > MAX_DOCUMENT_BYTES) throw beyond(name, `${MAX_DOCUMENT_BYTES / 2 ** 20} MB`);
  signal?.throwIfAborted();
  const command = [
    process.execPath,
    `--max-old-space-size=${MAX_MEMORY_MB}`,
    `--wasm-max-mem-pages=${MAX_MEMORY_MB * WASM_PAGES_PER_MB}`,
    fileURLToPath(entryUrl(import.meta.url, 'document-reader')),
  ];
  const { LD_LIBRARY_PATH, NODE_COMPILE_CACHE } = process.env;
  const child = spawn('/bin/sh', ['-c', LIMITED, 'sh', ...command], {
    cwd: '/',
    env: { ELECTRON_RUN_AS_NODE: '1', LD_LIBRARY_PATH, NODE_COMPILE_CACHE },
    stdio: ['ignore', 'ignore', 'pipe', 'ipc'],
    serialization: 'advanced',
  });
  const ended = new AbortController();
  let complaints = '';
  child.stderr?.on('data', (chunk) => {
    complaints = (complaints + chunk).slice(-20_000);
  });
  child.on('error', (error) => ended.abort(error));
  child.on('close', (code, killedBy) =>
    ended.abort(
      /out of memory|\bOOM\b/i.test(complaints) || killedBy === 'SIGKILL'
        ? beyond(name, `${MAX_MEMORY_MB} MB of memory for reading`)
        : new Error(`the reader of documents ended with ${killedBy ?? code}: ${complaints.slice(-500)}`),
    ),
  );
  const timer = setTimeout(() => ended.abort(beyond(name, `${seconds} seconds for reading`)), seconds * 1000);
  const reader = connect<Reader, object>(
    // A message that cannot be sent means that the process has ended, which is reported above.
    { postMessage: (message) => child.send(message, () => {}), on: child.on.bind(child) },
    { findSecrets },
  );
  try {
    return await unlessAborted(use(reader), AbortSignal.any([ended.signal, ...(signal ? [signal] : [])]));
  } finally {
    clearTimeout(timer);
    child.kill('SIGKILL');
  }
}
