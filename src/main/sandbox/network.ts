import { join } from 'node:path';
import { Failure } from '../../shared/problem.ts';
import type { DomainRule } from './domains.ts';
import type { Gate } from './gate.ts';
import { type Allow, type ProxyPlan, planProxy, startProxy } from './proxy.ts';
import { INSIDE } from './sandbox.ts';
import type { Spawner } from './spawner.ts';

interface Parts {
  spawner: Spawner;
  gate: Gate;
  /** The setup folder, as seen from outside. */
  folder: string;
  gone: AbortSignal;
}

/** Gives a function that sets where a running sandbox may connect. The proxy keeps its port throughout. */
export function sandboxNetwork(
  { spawner, ...parts }: Parts,
  proxyPort: number,
): (rules: readonly DomainRule[]) => Promise<ProxyPlan> {
  let allow: Allow | undefined;
  const open = new Set<number>();
  return async (rules) => {
    const plan = planProxy(rules, proxyPort);
    allow ??= await startProxy(parts);
    await allow(rules, plan.relays);
    const wanted = [plan.proxy, ...plan.relays];
    for (const port of [...open].filter((each) => !wanted.some(({ port }) => port === each))) {
      await spawner.ask({ type: 'end-forward', port });
      open.delete(port);
    }
    for (const { port, socket } of wanted.filter(({ port }) => !open.has(port))) {
      const to = { socket: join(INSIDE.setup, socket), key: parts.gate.key };
      const error = await spawner.ask({ type: 'forward', port, ...to });
      if (error)
        throw new Failure(
          `Port ${port} could not be opened in the sandbox (${error}).`,
          'Close the program on the desktop that uses it, and try again.',
        );
      open.add(port);
    }
    return plan;
  };
}
