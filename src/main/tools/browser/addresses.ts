import { posix } from 'node:path';
import { fileURLToPath } from 'node:url';
import { Failure } from '../../../shared/problem.ts';
import { shorten } from '../../../shared/text.ts';
import { isCredential, touchesDeskhand } from '../../approval/paths.ts';
import type { Reach } from '../../desktop/desktop.ts';
import type { Files } from '../../files/files.ts';
import { isInside } from '../../util/paths.ts';

const LOCAL_HOST = /^(localhost|[\d.]+|\[[\da-f:]+\])(:\d+)?([/?#]|$)/i;

/** The address as the browser will read it, so that what is judged is what is opened. */
export function readAddress(given: string): URL {
  const text = given.trim().replace(/[\t\r\n]/g, '');
  const hasScheme = /^[a-z][a-z\d+.-]*:(?!\d+([/?#]|$))/i.test(text);
  const scheme = /^\/(?!\/)/.test(text) ? 'file' : LOCAL_HOST.test(text) ? 'http' : 'https';
  const url = URL.parse(hasScheme ? text : `${scheme}://${text}`);
  if (!url || (url.protocol === 'file:' && pathOf(url.href) === undefined))
    throw new Failure(`“${shorten(given, 80)}” is not an address.`, 'Give one such as https://example.com.');
  if (/^(https?|file):$/.test(url.protocol) || url.href === 'about:blank') return url;
  throw new Failure(`The browser tools do not open ${url.protocol} addresses.`, 'Use http, https or file.');
}

export function pathOf(address: string): string | undefined {
  try {
    const path = fileURLToPath(address);
    return path.includes('\0') ? undefined : path;
  } catch {
    return undefined;
  }
}

/**
 * Which files pages may load. A file that the model names is judged like any other read. What that page then
 * links to or embeds is not, so it must lie beside it or in the work folder, and be nothing that would ask.
 */
export class LocalFiles {
  readonly #judged = new Set<string>();
  readonly files: Files;
  readonly #reach: Reach;
  readonly #dataFolder: string;

  constructor(files: Files, reach: Reach, dataFolder: string) {
    this.files = files;
    this.#reach = reach;
    this.#dataFolder = dataFolder;
  }

  admit(realPath: string): void {
    this.#judged.add(realPath);
  }

  async allows(address: string): Promise<boolean> {
    const path = pathOf(address);
    const real = path && (await this.files.resolve(path).catch(() => undefined));
    if (!path || !real) return false;
    if (this.#judged.has(real)) return true;
    const [reach, dataFolder] = [this.#reach, this.#dataFolder];
    const workFolder = await this.files.resolve(reach.workFolder).catch(() => reach.workFolder);
    const folders = [workFolder, ...[...this.#judged].map((each) => posix.dirname(each))];
    return (
      folders.some((folder) => isInside(real, folder)) &&
      ![path, real].some(isCredential) &&
      !touchesDeskhand(real, { reach, dataFolder, ownWorkFolder: false, resolve: () => undefined })
    );
  }

  /** Whether the tools may read and work a document. The browser's own pages hold its passwords and settings. */
  async mayUse(address: string): Promise<boolean> {
    if (address.startsWith('file:')) return this.allows(address);
    return /^((https?|blob|data|chrome-error):|about:(blank|srcdoc))/.test(address);
  }
}
