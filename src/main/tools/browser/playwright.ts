import { readFile } from 'node:fs/promises';
import { createRequire, Module } from 'node:module';
import { dirname } from 'node:path';
import { compileFunction } from 'node:vm';
import type { BrowserType } from 'playwright-core';
import { sleep } from '../../util/waiting.ts';

const load = createRequire(import.meta.url);

/** The larger of Node's own modules that Playwright needs. */
const BUILT_IN = 'crypto tls http https http2 zlib dns readline assert child_process inspector'.split(' ');
const BUNDLES = ['playwright-core/lib/utilsBundle', 'playwright-core/lib/coreBundle'];
const WRAPPER = ['exports', 'require', 'module', '__filename', '__dirname'];

const letOthersRun = (): Promise<void> => sleep(1);

/** As `require` would, but reading, compiling and running are three turns, not one. */
async function loadInTurns(name: string): Promise<void> {
  const filename = load.resolve(name);
  if (load.cache[filename]) return;
  const source = await readFile(filename, 'utf8');
  await letOthersRun();
  const run = compileFunction(source, WRAPPER, { filename });
  await letOthersRun();
  const module = Object.assign(new Module(filename), { filename, loaded: true });
  load.cache[filename] = module;
  run(module.exports, createRequire(filename), module, filename, dirname(filename));
}

async function loadAll(): Promise<BrowserType> {
  for (const name of BUILT_IN) {
    load(name);
    await letOthersRun();
  }
  // Node loads all of `fetch` when one of its classes is first looked at.
  void globalThis.Response;
  for (const name of BUNDLES) await loadInTurns(name);
  return load('playwright-core').chromium;
}

let loading: Promise<BrowserType> | undefined;

/** Loaded at one go, Playwright would hold up the window and Stop for half a second. */
export function loadChromium(): Promise<BrowserType> {
  loading ??= loadAll();
  return loading;
}
