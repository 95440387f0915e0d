import { writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { EMPTY_HISTORY, judgeInput } from '../../../../src/main/approval/desktop/judge-input.ts';
import { openExisting } from '../../../../src/main/desktop/existing.ts';
import { localPrograms } from '../../../../src/main/programs/local.ts';
import { openTargets } from '../../../../src/main/screen/accessibility/targets.ts';
import { openScreen } from '../../../../src/main/screen/screen.ts';
import { browserTool } from '../../../../src/main/tools/browser/index.ts';
import { quote } from '../../../../src/main/util/quote.ts';
import { which } from '../../../../src/main/util/which.ts';
import { chromiumFlags } from '../../../support/browsers.ts';
import { startDisplay } from '../../../support/display.ts';
import type { Site } from '../../../support/site.ts';
import { tempFolder } from '../../../support/temp.ts';
import { openTool } from '../../../support/tools.ts';

export const never = new AbortController().signal;
export const SECRET = 'canary-7Q2';
export const risksOf = (effect: any) => judgeInput(effect, EMPTY_HISTORY).findings.map(({ risk }) => risk);

/** The ref of the first control whose mark holds these words. */
export function refIn(content: string, words: string) {
  const ref = content.match(/\[e\d+ [^\]]*\]/g)?.find((mark) => mark.includes(words));
  if (!ref) throw new Error(`no control with ${words} in:\n${content}`);
  return ref.slice(1).split(' ')[0]!;
}

/** Puts a `chromium` on the PATH that reaches only the site. Gives what takes it away. */
export function fenceChromium(site: Site) {
  const bin = tempFolder();
  const real = which('chromium', 'chromium-browser', 'google-chrome')!;
  const fence = chromiumFlags(site).filter((flag) => /proxy|resolver|quic/.test(flag));
  const script = `#!/bin/sh\nexec ${[real, ...fence].map(quote).join(' ')} "$@"\n`;
  writeFileSync(join(bin, 'chromium'), script, { mode: 0o755 });
  const path = process.env.PATH;
  process.env.PATH = bin + delimiter + path;
  return () => {
    process.env.PATH = path;
  };
}

/** A test display with that `chromium`. Each `task` on it has a work folder of its own. */
export async function existingDisplay(site: Site, size = '1280x800') {
  const unfence = fenceChromium(site);
  const display = await startDisplay({ bus: true, size });
  const local = localPrograms({
    cwd: display.home,
    env: { ...display.env, ACCESSIBILITY_ENABLED: undefined },
  });
  const screen = await openScreen(display.address, { capture: 'auto' });
  const targets = await openTargets(display.address);
  const spec = { type: 'display', ...display.address } as const;
  const dataFolder = tempFolder();

  async function task(provider = browserTool) {
    const host = await openExisting(spec, { place: { type: 'here' }, workFolder: tempFolder(), local });
    const desktop = { ...host, spec, screen, targets };
    return openTool(provider, { desktop, dataFolder, secrets: { pin: SECRET } });
  }
  async function stop() {
    unfence();
    await Promise.all([local.close(), screen.close(), targets.close()]);
    await display.stop();
  }
  return { display, screen, targets, task, stop };
}
