import { expect, test } from 'vitest';
import { Connections } from '../../../src/main/session/connections.ts';

const MAILER = { program: '/usr/bin/claws-mail', commandLine: 'claws-mail', confined: false };
const asking = (risk: string): any => ({ decision: 'ask', findings: [{ risk, reason: '' }] });
const click = (target: object = {}): any => ({
  type: 'pointer',
  target: { program: 'Claws-mail', ...target },
});

/** Whether a connection gets a card of its own after these acts, each with the card that was approved for it. */
async function asks(acts: [effect: any, approved?: any][], owner = MAILER, ruled = false) {
  let asked = false;
  const connections = new Connections({
    rules: { refusal: async () => undefined, ruleOn: async () => ruled },
    consent: { covers: async () => false, ask: async () => (asked = true) },
    controls: { signal: new AbortController().signal },
    options: () => ({ approval: { mode: 'risky' } }),
  } as any);
  // With no approval, it was the reviewer that let it run.
  for (const [effect, approved] of acts)
    connections.clear(1, { effect, verdict: asking('sends') }, undefined, approved);
  await connections.admit({ host: 'mail.example', port: 25, owner });
  return asked;
}

test('an approved Send covers that program’s connections until the next act, and nothing else', async () => {
  const send: [any, any] = [click(), asking('sends')];
  expect(await asks([send])).toBe(false);
  expect(await asks([send, [{ type: 'none' }]])).toBe(false);

  expect(await asks([[click()]])).toBe(true);
  expect(await asks([[click(), asking('deletes')]])).toBe(true);
  expect(await asks([send, [click()]])).toBe(true);
  expect(await asks([[click({ place: 'launcher' }), asking('sends')]])).toBe(true);
  expect(await asks([send], { ...MAILER, program: '/usr/bin/python3' })).toBe(true);
  expect(await asks([send], { ...MAILER, program: '/tmp/claws-mail' })).toBe(true);
  expect(await asks([send], { ...MAILER, confined: true })).toBe(true);
  expect(await asks([send], MAILER, true)).toBe(true);
});
