import { deepStrictEqual, ok, strictEqual } from 'node:assert';
import { readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import fc from 'fast-check';
import { openStore } from '../../src/main/store/store.ts';
import { advanceTimeline, stepsOf } from '../../src/shared/sessions/timeline.ts';
import { calls, computer, type Reply, say, startApi, think, tool } from './api/index.ts';
import { type Deskhand, deskhandWith } from './deskhand.ts';
import { startDisplay } from './display.ts';
import { tempFolder } from './temp.ts';

const KILLS_PER_SESSION = 5;

/** Work whose every action leaves a number behind, which its step shows too. */
export interface Work {
  flags: string[];
  env?: Record<string, string>;
  prepare?(deskhand: Deskhand): Promise<unknown>;
  /** The calls of one turn. `next` gives a new number. */
  turn(next: () => number): Reply;
  /** The numbers that were left behind. */
  ran(): string[];
  /** A kill comes after at most this many events. */
  mostEvents: number;
  stop(): Promise<unknown>;
}

/** Commands and screenshots, on an existing display. */
export async function plainWork(): Promise<Work> {
  const display = await startDisplay({ wm: false, size: '640x480' });
  const log = join(tempFolder(), 'log');
  writeFileSync(log, '');
  const append = (line: number) => tool('bash', { command: `echo ${line} >> log` });
  return {
    flags: ['--display', display.display, '--ask', 'never', '--workdir', dirname(log)],
    env: { XAUTHORITY: display.xauthority },
    turn: (next) => calls(think('Next.'), append(next()), computer('screenshot'), append(next())),
    ran: () => readFileSync(log, 'utf8').split('\n').filter(Boolean),
    mostEvents: 30,
    stop: display.stop,
  };
}

/**
 * Kills a running command at seeded moments, resuming it each time, and throws unless every event that it
 * printed is stored, no action ran twice or unrecorded, and every session could be finished. It approves every card.
 */
export async function crashRepeatedly(work: Work, kills: number, seed: number) {
  const api = await startApi({ retainBodies: false });
  const deskhand = deskhandWith({ ...api.env, ...work.env });
  // The model never asks for the same line twice, so a repeated line is Deskhand's doing.
  let lines = 1_000_000;
  let finishing = false;
  api.always(() => (finishing ? say('Done') : work.turn(() => ++lines)));
  function start(args: string[]) {
    const command = deskhand.start([...args, '--json'], { stdin: true });
    let answered = 0;
    command.child.stdout.on('data', () => {
      for (const { id } of command.ofType('approval_requested').slice(answered)) {
        command.send({ id, decision: 'approve' });
        answered++;
      }
    });
    return command;
  }
  const moments = fc.sample(
    fc.noBias(fc.record({ events: fc.integer({ min: 1, max: work.mostEvents }), ms: fc.nat(25) })),
    { seed, numRuns: kills },
  );
  const printed: any[] = [];
  const sessions: string[] = [];

  try {
    await work.prepare?.(deskhand);
    for (let first = 0; first < kills; first += KILLS_PER_SESSION) {
      let args = ['run', 'Count', ...work.flags];
      finishing = false;
      for (const { events, ms } of moments.slice(first, first + KILLS_PER_SESSION)) {
        const command = start(args);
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
      const last = await start(args).finished;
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
    const ran = work.ran();
    strictEqual(new Set(ran).size, ran.length, 'An action ran twice');
    const steps = [...logs.values()].flatMap((events) => stepsOf(advanceTimeline(undefined, events)!));
    const byLine = new Map(steps.map((step) => [step.description.text?.match(/\d{7}/)?.[0], step]));
    for (const line of ran) ok(byLine.get(line)?.allowed, `Line ${line} ran with no recorded intent`);
    for (const [line, { finished }] of byLine) {
      ok(finished, 'A step was left open');
      if (line && finished.outcome === 'done')
        ok(ran.includes(line), `Line ${line} is recorded but did not run`);
    }
    const unknown = steps.filter(({ finished }) => finished?.outcome === 'unknown').length;
    return { sessions: sessions.length, events: printed.length, actions: ran.length, unknown };
  } finally {
    await Promise.all([work.stop(), api.stop()]);
  }
}
