import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { execa } from 'execa';
import type { EventOf, ShownEvent } from '../../src/shared/sessions/events.ts';
import { tempFolder } from '../../test/support/temp.ts';
import type { Prompt, Scene } from './job.ts';

const IN_TURN = [
  join(import.meta.dirname, '../../scripts/node'),
  join(import.meta.dirname, 'in-turn.ts'),
] as const;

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

  /** Runs a command that asks nothing, and gives what it prints. */
  async function read(args: string[]) {
    const { failed, stdout, stderr } = await execa(command, args, { ...options, stdin: 'ignore' });
    if (failed) throw new Error(`“deskhand ${args.slice(0, 2).join(' ')}” failed: ${stderr}`);
    return stdout;
  }

  /** Runs `run` or `routine run` on a throwaway desktop that reaches the scene's sites alone. */
  async function attend(args: string[], folder: string) {
    const network = scene.sites?.map(({ port }) => `127.0.0.1:${port}`).join(',') ?? 'off';
    const flags = ['--json', '--ask', 'risky', '--display', 'private', '--network', network];
    const without = scene.without ? ['--without', scene.without.join(',')] : [];
    const named = JSON.stringify({ ask: 'risky', display: 'Main', network, without: scene.without });
    const child = scene.earlier
      ? execa(IN_TURN[0], [IN_TURN[1], named, scene.earlier, scene.task], options)
      : execa(command, [...args, ...flags, '--workdir', folder, ...without], options);
    const events: ShownEvent[] = [];
    const prompts: Prompt[] = [];
    for await (const line of createInterface(child.stdout)) {
      const request: ShownEvent = JSON.parse(line);
      events.push(request);
      if (request.type !== 'approval_requested') continue;
      const step = events.findLast(
        (event): event is EventOf<'step_proposed'> =>
          event.type === 'step_proposed' && event.step === request.step,
      );
      const note = scene.refuse?.({ request, step });
      prompts.push({ request, step, approved: !note });
      child.stdin.write(`${JSON.stringify({ id: request.id, decision: note ? 'deny' : 'approve', note })}\n`);
    }
    const { exitCode, stderr, shortMessage } = await child;
    const ended = events.findLast((event) => event.type === 'session_ended');
    const why = ended?.problem?.cause || ended?.answer || stderr || shortMessage;
    return {
      session: events.at(-1)?.session ?? '',
      answer: ended?.answer ?? '',
      events,
      prompts,
      folder:
        (scene.earlier && events.find((event) => event.type === 'session_started')?.workFolder) || folder,
      fault: exitCode === 0 ? undefined : `Deskhand ended with ${ended?.status ?? 'no session'}: ${why}`,
    };
  }

  return { read, attend };
}
