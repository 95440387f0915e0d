import { join } from 'node:path';
import { z } from 'zod';
import { Answer } from '../../shared/actions/verdicts.ts';
import { Failure, parseOrFail } from '../../shared/problem.ts';
import { OptionChange } from '../../shared/tasks/tasks.ts';
import { openPassphrase } from '../secrets/passphrase.ts';
import { callSocket, serveSocket } from '../util/sockets.ts';
import { type Steered, type Steering, steeringOf } from './steering.ts';

const Request = z.union([
  z.object({ method: z.literal('answerFromTerminal'), value: Answer, passphrase: z.string().max(1000) }),
  z.object({ method: z.literal('answer'), value: Answer }),
  z.object({ method: z.literal('tell'), value: z.string() }),
  z.object({ method: z.literal('changeOptions'), value: OptionChange }),
  z.object({ method: z.enum(['pause', 'resume', 'takeOver', 'isTakenOver', 'handBack', 'address']) }),
]);

const socketOf = (dataFolder: string, session: string): string => join(dataFolder, 'steering', session);

/**
 * Lets other processes reach a running task. Any task takes a denial, and an approval with the passphrase, which is
 * checked here and not by whoever asks. Only an MCP client's task, which has no terminal, is the panel's to steer.
 */
export function serveSteering(dataFolder: string, running: Steered): Promise<() => Promise<void>> {
  const steering = steeringOf(running);
  const passphrase = openPassphrase(dataFolder);
  return serveSocket(socketOf(dataFolder, running.run.log.session), async (given) => {
    const request = parseOrFail(Request, given, 'The request');
    if (request.method === 'answerFromTerminal') {
      if (request.value.decision === 'approve') await passphrase.verify(request.passphrase);
      return steering.answer(request.value);
    }
    if (!running.run.options.client) throw new Failure('This task is steered where it was started.');
    switch (request.method) {
      case 'answer':
        return steering.answer(request.value);
      case 'tell':
        return steering.tell(request.value);
      case 'changeOptions':
        return steering.changeOptions(request.value);
      default:
        return steering[request.method]();
    }
  });
}

export function remoteSteering(dataFolder: string, session: string): Steering {
  const call =
    <Result>(method: keyof Steering) =>
    (value?: unknown) =>
      callSocket<Result>(socketOf(dataFolder, session), { method, value });
  return {
    answer: call('answer'),
    pause: call('pause'),
    resume: call('resume'),
    tell: call('tell'),
    changeOptions: call('changeOptions'),
    takeOver: call('takeOver'),
    isTakenOver: call('isTakenOver'),
    handBack: call('handBack'),
    address: call('address'),
  };
}

export function answerFromTerminal(
  dataFolder: string,
  session: string,
  value: Answer,
  passphrase = '',
): Promise<boolean> {
  return callSocket(socketOf(dataFolder, session), { method: 'answerFromTerminal', value, passphrase });
}
