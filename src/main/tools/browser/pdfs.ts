import type { Page } from 'playwright-core';
import { Failure } from '../../../shared/problem.ts';
import type { Files } from '../../files/files.ts';
import { pathOf } from './addresses.ts';
import type { Paused } from './gate.ts';
import type { PageScripts } from './page-scripts.ts';

const MOST_BYTES = 30 * 2 ** 20;
const MOST_KEPT = 5;

/** The PDFs that tabs show. Each is kept as it arrives, since a form's answer or a one-time link cannot be fetched again. */
export class Pdfs {
  readonly #kept = new Map<string, Buffer>();
  readonly #scripts: PageScripts;

  constructor(scripts: PageScripts) {
    this.#scripts = scripts;
  }

  async answered({
    request,
    responseStatusCode,
    responseHeaders = [],
    responseBody,
    pass,
  }: Paused): Promise<void> {
    const header = (name: string) =>
      responseHeaders.find((each) => each.name.toLowerCase() === name)?.value ?? '';
    const isShown =
      /^application\/(x-)?pdf/i.test(header('content-type')) &&
      !/^\s*attachment/i.test(header('content-disposition'));
    if (responseStatusCode === 200 && isShown && Number(header('content-length')) <= MOST_BYTES) {
      const got = await responseBody();
      this.#kept.delete(request.url);
      if (got) this.#kept.set(request.url, got);
      for (const url of [...this.#kept.keys()].slice(0, -MOST_KEPT)) this.#kept.delete(url);
    }
    await pass();
  }

  async isShown(page: Page): Promise<boolean> {
    return (await this.#scripts.ask(page.mainFrame(), 'contentType')) === 'application/pdf';
  }

  /** Gives undefined for a tab that shows no PDF. */
  async of({
    page,
    localFiles,
  }: {
    page: Page;
    localFiles: { files: Files };
  }): Promise<Uint8Array | undefined> {
    if (!(await this.isShown(page))) return undefined;
    const url = page.url().replace(/#.*/s, '');
    const path = pathOf(url);
    if (path) return localFiles.files.read(path, MOST_BYTES);
    const kept = this.#kept.get(url);
    if (kept) return kept;
    const fetched = await this.#scripts.ask(page.mainFrame(), 'ownBytes', MOST_BYTES).catch(() => undefined);
    if (fetched) return Buffer.from(fetched, 'base64');
    throw new Failure(
      'This PDF cannot be read in its tab.',
      'Download it with the mouse, and view the file.',
    );
  }
}
