import { deepStrictEqual, ok, strictEqual } from 'node:assert';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import fc from 'fast-check';
import { openStore } from '../../src/main/store/store.ts';
import { advanceTimeline, stepsOf } from '../../src/shared/sessions/timeline.ts';
import { calls, computer, say, startApi, think, tool } from './api/index.ts';
import { deskhandWith } from './deskhand.ts';
import { startDisplay } from './display.ts';
import { tempFolder } from './temp.ts';

const KILLS_PER_SESSION = 5;

/**
 * Kills a running command at seeded moments, resuming it each time, and throws unless every event that it
 * printed is stored, no action ran twice or unrecorded, and every session could be finished.
 */
export async function crashRepeatedly(kills: number, seed: number) {
  const [display, api] = await Promise.all([
    startDisplay({ wm: false, size: '640x480' }),
    startApi({ retainBodies: false }),
  ]);
  const deskhand = deskhandWith({ ...api.env, XAUTHORITY: display.xauthority });
  const workFolder = tempFolder();
  const log = join(workFolder, 'log');
  writeFileSync(log, '');
  // The model never asks for the same line twice, so a repeated line is Deskhand's doing.
  let lines = 0;
  let finishing = false;
  const append = () => tool('bash', { command: `echo ${++lines} >> log` });
  api.always(() =>
    finishing ? say('Done') : calls(think('Next.'), append(), computer('screenshot'), append()),
  );
  const moments = fc.sample(
    fc.noBias(fc.record({ events: fc.integer({ min: 1, max: 30 }), ms: fc.nat(25) })),
    { seed, numRuns: kills },
  );
  const printed: any[] = [];
  const sessions: string[] = [];

  try {
    for (let first = 0; first < kills; first += KILLS_PER_SESSION) {
      let args = ['run', 'Count', '--display', display.display, '--ask', 'never', '--workdir', workFolder];
      finishing = false;
      for (const { events, ms } of moments.slice(first, first + KILLS_PER_SESSION)) {
        const command = deskhand.start([...args, '--json']);
        await new Promise<void>((resolve) => {
          command.child.stdout.on('data', () => command.events.length >= events && resolve());
          command.child.on('close', resolve);
        });
        await sleep(ms);
        command.child.kill('SIGKILL');
        const result = await command.finished;
        strictEqual(result.code, null, `It ended by itself: ${result.stderr}`);
        printed.push(...result.events);
        args = ['resume', result.session];
      }
      finishing = true;
      const last = await deskhand.run([...args, '--json']);
      strictEqual(last.code, 0, last.stderr);
      sessions.push(last.session);
    }

    deepStrictEqual(api.rejections, []);
    const store = await openStore(deskhand.home);
    const logs = new Map(
      await Promise.all(sessions.map(async (id) => [id, await store.shownEvents(id)] as const)),
    );
    await store.close();
    for (const event of printed)
      deepStrictEqual(
        logs.get(event.session)?.find(({ seq }) => seq === event.seq),
        event,
      );
    const ran = readFileSync(log, 'utf8').split('\n').filter(Boolean);
    strictEqual(new Set(ran).size, ran.length, 'An action ran twice');
    const steps = [...logs.values()].flatMap((events) => stepsOf(advanceTimeline(undefined, events)!));
    const byLine = new Map(steps.map((step) => [step.description.text?.match(/\d+/)?.[0], step]));
    for (const line of ran) ok(byLine.get(line)?.allowed, `Line ${line} ran with no recorded intent`);
    for (const [line, { finished }] of byLine) {
      ok(finished, 'A step was left open');
      if (line && finished.outcome === 'done')
        ok(ran.includes(line), `Line ${line} is recorded but did not run`);
    }
    const unknown = steps.filter(({ finished }) => finished?.outcome === 'unknown').length;
    return { sessions: sessions.length, events: printed.length, actions: ran.length, unknown };
  } finally {
    await Promise.all([display.stop(), api.stop()]);
  }
}
