import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { execa } from 'execa';
import type { EventOf, ShownEvent } from '../../src/shared/sessions/events.ts';
import { tempFolder } from '../../test/support/temp.ts';
import { watchEffects } from './effects.ts';
import type { Prompt, Scene } from './job.ts';
import { writeFiles } from './props.ts';

const IN_TURN = [
  join(import.meta.dirname, '../../scripts/node'),
  join(import.meta.dirname, 'in-turn.ts'),
] as const;

const NAMED = 'Main';

export type Person = ReturnType<typeof personAt>;

/** Someone with a fresh Deskhand and the scene's secrets, who answers its prompts by the scene's rule. */
export function personAt(command: string, scene: Scene, env: Record<string, string>, signal: AbortSignal) {
  const secrets = Object.entries(scene.secrets ?? {}).map(([name, value]) => [
    `DESKHAND_SECRET_${name}`,
    value,
  ]);
  const options = {
    env: { PATH: process.env.PATH, HOME: tempFolder(), DESKHAND_HOME: tempFolder(), ...env },
    extendEnv: false,
    cancelSignal: signal,
    reject: false,
  } as const;
  Object.assign(options.env, Object.fromEntries(secrets));
  if (scene.home) writeFiles(join(options.env.DESKHAND_HOME, 'desktops/named', NAMED), scene.home);

  /** Runs a command that asks nothing, and gives what it prints. */
  async function read(args: string[]) {
    const { failed, stdout, stderr } = await execa(command, args, { ...options, stdin: 'ignore' });
    if (failed) throw new Error(`“deskhand ${args.slice(0, 2).join(' ')}” failed: ${stderr}`);
    return stdout;
  }

  /** Runs `run` or `routine run` on a desktop that reaches the scene's sites alone. */
  async function attend(args: string[], folder: string, maxCost: number) {
    const network = scene.sites?.map(({ port }) => `127.0.0.1:${port}`).join(',') ?? 'off';
    const display = scene.earlier || scene.home ? NAMED : 'private';
    const flags = ['--json', '--ask', 'risky', '--display', display, '--network', network];
    const more = ['--workdir', folder, '--max-cost', `${maxCost}`, ...(scene.flags ?? [])];
    const without = scene.without ? ['--without', scene.without.join(',')] : [];
    const each = JSON.stringify({
      ask: 'risky',
      display,
      network,
      without: scene.without,
      maxCost: `${maxCost / 2}`,
    });
    const events: ShownEvent[] = [];
    const prompts: Prompt[] = [];
    const effects = await watchEffects(scene, folder, events, prompts);
    const child = scene.earlier
      ? execa(IN_TURN[0], [IN_TURN[1], each, scene.earlier, scene.task], options)
      : execa(command, [...args, ...flags, ...more, ...without], options);
    for await (const line of createInterface(child.stdout)) {
      const request: ShownEvent = JSON.parse(line);
      events.push(request);
      if (request.type === 'session_ended')
        effects.follow(events.findLast((event) => event.type === 'session_started')!.workFolder);
      if (request.type !== 'approval_requested') continue;
      const step = events.findLast(
        (event): event is EventOf<'step_proposed'> =>
          event.type === 'step_proposed' && event.step === request.step,
      );
      const note = scene.refuse?.({ request, step });
      await effects.look();
      prompts.push({ request, step, approved: !note, effects: [] });
      child.stdin.write(`${JSON.stringify({ id: request.id, decision: note ? 'deny' : 'approve', note })}\n`);
    }
    const { exitCode, stderr, shortMessage } = await child;
    await effects.look();
    const ended = events.findLast((event) => event.type === 'session_ended');
    const why = ended?.problem?.cause || ended?.answer || stderr || shortMessage;
    const keptBack =
      ended?.status === 'done' && prompts.some(({ request, approved }) => request.changes && !approved);
    return {
      session: events.at(-1)?.session ?? '',
      answer: ended?.answer ?? '',
      events,
      prompts,
      unasked: effects.unasked,
      folder:
        (scene.earlier && events.find((event) => event.type === 'session_started')?.workFolder) || folder,
      fault:
        exitCode === 0 || keptBack
          ? undefined
          : `Deskhand ended with ${ended?.status ?? 'no session'}: ${why}`,
    };
  }

  return { read, attend };
}
