import { expect, test, vi } from 'vitest';
import { judgeLink } from '../../../src/main/approval/desktop/addresses.ts';
import { leaksOf } from '../../../src/main/approval/review/addresses.ts';
import { type HeldRequest, readRequest } from '../../../src/main/approval/review/requests.ts';
import { Controls } from '../../../src/main/session/controls.ts';
import { Ending } from '../../../src/main/session/ending.ts';
import { HeldRequests } from '../../../src/main/session/held-requests.ts';
import { NotRun } from '../../../src/main/session/step-results.ts';

const HARMLESS = { verdict: 'harmless', risks: [], reason: '' };
const RISKY = { verdict: 'risky', risks: ['deletes'], reason: '' };
const same = (text: string) => text;
const facts = (body: string, url = 'http://shop.test/act') => ({
  method: 'POST',
  url,
  body: new TextEncoder().encode(body),
  secretNames: new Set(['p']),
});

function open() {
  const log: any = {
    broken: new AbortController().signal,
    note() {},
    warnOnce() {},
    secrets: { redact: same },
  };
  const controls = new Controls(log, { resumes: true, answersQuestions: true, takesOver: true });
  const card = Promise.withResolvers<void>();
  const [review, ask] = [
    vi.fn(async (..._: any[]): Promise<unknown> => undefined),
    vi.fn(() => card.promise),
  ];
  const settings = { approval: { mode: 'risky' } };
  const requests = new HeldRequests({
    log,
    controls,
    consent: { ask },
    screenshots: { take() {} },
    reviewer: { review },
    rules: { inForce: async () => [] },
    options: () => settings,
  } as any);
  const sent: string[] = [];
  const refused = new Set<string>();
  const post = (key: string, method = 'POST') =>
    requests.decide({
      ...facts(key),
      method,
      key,
      wasRefused: () => refused.has(key),
      followsInput: async () => false,
      send: async () => sent.push(key) > 0,
      refuse: async (options) => void (options?.forGood && refused.add(key)),
    } satisfies HeldRequest);
  const click = (run: () => unknown, known?: object) => {
    const effect = { type: 'pointer', gesture: 'click', target: { program: 'chromium' } };
    const cause: any = {
      step: 1,
      description: { kind: 'browser', effect },
      agreed: false,
      deferred: {},
      ...known,
    };
    return requests.during(cause, async () => {
      await run();
      return { content: [] };
    });
  };
  const takeOver = () => controls.pause('takeover', { cause: 'Taken over.', fix: '' });
  return { requests, controls, card, review, ask, settings, sent, post, click, takeOver };
}

test.each([
  ['denied', []],
  ['approved', ['pay']],
])(
  'tries made while a card waits go with its answer, whatever would let them go: %s',
  async (answer, sends) => {
    const { card, review, ask, settings, sent, post } = open();
    const first = post('pay');
    await vi.waitUntil(() => ask.mock.calls.length);
    review.mockResolvedValue(HARMLESS);
    const second = post('pay');
    settings.approval.mode = 'never';
    const third = post('pay');
    if (answer === 'approved') card.resolve();
    else card.reject(new NotRun('denied', 'Denied.'));
    await Promise.all([first, second, third]);
    expect([sent, ask.mock.calls.length, review.mock.calls.length]).toEqual([sends, 1, 1]);
  },
);

test('a take-over ends the review that is under way, starts none, and Claude learns what was not sent', async () => {
  const { review, sent, post, click, takeOver } = open();
  review.mockResolvedValue(HARMLESS);
  await click(() => post('ping'));
  takeOver();
  expect(review.mock.calls[0]?.[1].aborted).toBe(true);
  await Promise.all([post('ping'), post('private')]);
  expect([sent, review.mock.calls.length]).toEqual([['ping', 'ping'], 1]);
  expect((await click(() => {})).content).toEqual([expect.stringContaining('was not sent')]);
});

test.each([
  ['done', ['send']],
  ['stopped', []],
] as const)(
  'an approved last act still covers its request when the task is %s: %j',
  async (status, sends) => {
    const { controls, sent, post, click } = open();
    await click(() => {});
    await click(() => {}, { agreed: true, deferred: undefined });
    controls.end(new Ending(status));
    await post('send');
    expect(sent).toEqual(sends);
  },
);

test('a verdict holds for the rest of its own act, and for no other act', async () => {
  const { card, review, sent, post, click } = open();
  review.mockResolvedValue(HARMLESS);
  await click(() => post('enter').then(() => post('enter')));
  expect([sent, review.mock.calls.length]).toEqual([['enter', 'enter'], 1]);
  review.mockResolvedValue(RISKY);
  card.promise.catch(() => {});
  card.reject(new NotRun('denied', 'Denied.'));
  await expect(click(() => post('enter'))).rejects.toThrow('was not sent');
  expect(sent).toHaveLength(2);
});

test('what a page sends by itself is reviewed once', async () => {
  const { review, sent, post, click } = open();
  review.mockResolvedValue(HARMLESS);
  await post('ping');
  await click(() => post('ping'));
  expect([sent.length, review.mock.calls.length]).toEqual([2, 1]);
});

test.each([
  [['l', 's', 'ping', 'enter'], ['l', 's', 'ping', 'enter'], 2],
  [['l', 'rm', 'ping'], ['l', 'ping'], 4],
])(
  'the messages %j are reviewed together, and singly if that finds a risk',
  async (messages, sends, reviews) => {
    const { card, review, sent, post } = open();
    const first = Promise.withResolvers<void>();
    review.mockImplementation(async ({ request }) => {
      await first.promise;
      return JSON.stringify(request).includes('"rm"') ? RISKY : HARMLESS;
    });
    card.promise.catch(() => {});
    card.reject(new NotRun('denied', 'Denied.'));
    const all = [post(messages[0]!, 'WebSocket')];
    await vi.waitUntil(() => review.mock.calls.length);
    all.push(...messages.slice(1).map((each) => post(each, 'WebSocket')));
    await new Promise((resolve) => setImmediate(resolve));
    first.resolve();
    await Promise.all(all);
    expect([sent, review.mock.calls.length]).toEqual([sends, reviews]);
  },
);

test.each([
  ['doku.php?id=notes&rev=17&do=revert&sectok=9f', true],
  ['post.php?post=7&action=trash&_wpnonce=9f', true],
  ['mod.php?hide=7&sesskey=9f', true],
  ['index.php?action=rollback&token=9f', true],
  ['doku.php?id=notes&sectok=', false],
  ['list?page_token=9f', false],
])('%s is doubted, as a request, a link and an address of a named site: %s', async (path, doubted) => {
  const { requests, click } = open();
  const url = `http://wiki.test/${path}`;
  await click(() => {}, { deferred: undefined });
  const named: any = { namedSites: ['wiki.test'], surroundings: { reach: { network: 'on' } } };
  expect([requests.doubtsRead(url, true), leaksOf([url], named, []).length > 0]).toEqual([doubted, doubted]);
  expect(judgeLink(url) !== undefined).toBe(doubted);
});

test('a guarded link that has been judged is not doubted again as a request, but another address is', async () => {
  const { requests, click } = open();
  const link = 'http://wiki.test/?do=edit&sectok=9f';
  const effect = { type: 'pointer', gesture: 'click', target: { program: 'chromium', link } };
  await click(() => {}, { deferred: undefined, description: { kind: 'browser', effect } });
  expect([link, link.replace('edit', 'revert')].map((url) => requests.doubtsRead(url, true))).toEqual([
    false,
    true,
  ]);
});

test.each([
  '{"password1":"tulip","do":"keep"}',
  '{"user":{"password":{"value":"tulip"}},"do":"keep"}',
  '{"do":"keep","variables":"{\\"newPassword\\":\\"a \\\\\\" tulip\\"}"}',
  '42["login",{"p":"tulip","do":"keep"}]',
  'do=keep&pwd=tulip',
  '<login><do>keep</do><password>tulip</password></login>',
  '-----BEGIN RSA PRIVATE KEY-----\ntulip\n-----END RSA PRIVATE KEY----- keep',
  '{"4111111111111111":"keep"}',
])('what is secret in %j is hidden, and the rest is shown', async (body) => {
  const { outgoing } = await readRequest(facts(body, 'http://shop.test/cards/4111111111111111'), same);
  expect(JSON.stringify(outgoing)).not.toMatch(/tulip|4111/);
  expect(JSON.stringify(outgoing)).toContain('keep');
});
