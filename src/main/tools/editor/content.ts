import type { Files } from '../../files/files.ts';

/** The largest file that the editor shows or changes as text. */
export const MAX_TEXT_BYTES = 10 * 2 ** 20;

/** Null when there is no such file. */
export async function contentOrNull(
  files: Files,
  path: string,
  signal?: AbortSignal,
): Promise<Uint8Array | null> {
  try {
    return await files.read(path, MAX_TEXT_BYTES, signal);
  } catch (error) {
    if (await files.stat(path, signal)) throw error;
    return null;
  }
}
