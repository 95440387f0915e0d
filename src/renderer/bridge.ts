import type { Api, Bridge, CallName } from '../shared/ipc/contract.ts';
import { Failure } from '../shared/problem.ts';

declare global {
  interface Window {
    deskhand: Bridge;
  }
}

/** The main process's calls as functions. A fault rejects with a Failure. */
export const api = new Proxy({} as Api, {
  get: (_target, name: CallName) => async (input: Parameters<Api[CallName]>[0]) => {
    const reply = await window.deskhand.call(name, input);
    if (!reply.ok) throw Failure.of(reply.problem);
    return reply.value;
  },
});

export const listen: Bridge['listen'] = (topic, listener) => window.deskhand.listen(topic, listener);
