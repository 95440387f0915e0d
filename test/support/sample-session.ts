/** A finished session with one of everything that a review or an export shows. */
import { Transformer } from '@napi-rs/image';
import type { Store } from '../../src/main/store/store.ts';
import { ended, started } from './sessions.ts';

export const SAMPLE_TASK = 'Email the March totals';
export const HOSTILE = '<img src="/leak" onerror="document.title=1"><script>document.title=1</script>';
const SAMPLE_ANSWER = `The March invoices come to **12,480.00**, and the sheet has gone to accounts.

| Client | Total |
|---|--:|
| Northwind | 8,100.00 |
| 北京贸易 | 4,380.00 |

تم إرسال الفاتورة إلى قسم الحسابات (March).

- [x] See [the portal](https://example.com/invoices) ![chart](/leak.png) [press](javascript:alert(1))
- A page said: ${HOSTILE}`;

type Box = [x: number, y: number, width: number, height: number, colour: number];

/** A mail window on a blue desktop, with some lines written in it. */
export async function screenPicture(lines: number, more: Box[] = []) {
  const [width, height] = [1280, 800];
  const pixels = new Uint32Array(width * height).fill(0xff6b5035);
  const boxes: Box[] = [
    [190, 60, 900, 640, 0xffffffff],
    [190, 60, 900, 54, 0xff463d3a],
    [212, 604, 120, 52, 0xffc86226],
    [0, 756, 1280, 44, 0xff332d2b],
    ...Array.from(
      { length: lines },
      (_, line): Box => [212, 150 + line * 44, 300 + ((line * 170) % 420), 14, 0xff998c85],
    ),
    ...more,
  ];
  for (const [x, y, across, down, colour] of boxes) {
    for (let row = y; row < y + down; row++) pixels.fill(colour, row * width + x, row * width + x + across);
  }
  const bytes = await Transformer.fromRgbaPixels(Buffer.from(pixels.buffer), width, height).png();
  return { bytes, mediaType: 'image/png' as const, width, height };
}

export async function addSampleSession(store: Store, id = 'sample', at = Date.now() - 200_000) {
  const screens = await Promise.all(
    [0, 1, 4, 9].map(async (lines) => store.putPicture(id, await screenPicture(lines))),
  );
  const versions = await Promise.all(
    ['private old content', 'private new content'].map((text) => store.blobs.put(id, Buffer.from(text))),
  );
  let step = 0;
  let turn = 0;
  const add = (...events: any[]) => store.append(id, events, at + 9000 * turn++);
  const propose = (kind: string, title: string, more = {}) => ({
    type: 'step_proposed',
    step: ++step,
    call: `call${step}`,
    tool: kind,
    input: { ...more },
    description: { kind, title, summary: title, effect: { type: 'none' }, ...more },
  });
  const finish = (outcome: string, more = {}) => ({
    type: 'step_finished',
    step,
    outcome,
    result: [],
    durationMs: 240,
    ...more,
  });
  const run = (allowed: object, more = {}) => [{ type: 'step_started', step, allowed }, finish('done', more)];
  const ask = (risk: string, answer: object) => [
    {
      type: 'approval_requested',
      id: `ask${step}`,
      step,
      summary: '',
      reason: '',
      findings: [{ risk, reason: '' }],
      next: [],
      editable: false,
    },
    { type: 'approval_answered', id: `ask${step}`, ...answer },
  ];
  const harmless = { by: 'judge', reason: 'Changes nothing lasting' };
  const terminal = (output: string, exitCode: number) => ({ view: { type: 'terminal', output, exitCode } });
  const diff = '--- a\n+++ b\n@@ -3,2 +3,3 @@\n 北京贸易,4380.00\n-total,\n+total,12480.00\n';

  await add(started(`${SAMPLE_TASK}\nAdd up march.csv and send it to accounts.`), {
    type: 'screen_captured',
    picture: screens[0],
  });
  await add({ type: 'commentary', text: 'I’ll add up the sheet first.' });
  await add(
    propose('shell', 'wc -l march.csv', { text: 'wc -l march.csv' }),
    ...run({ by: 'judge', reason: 'Only reads' }, terminal('\x1b[32m4\x1b[0m march.csv\n', 0)),
  );
  await add(
    propose('shell', 'csvsum march.csv', { text: 'csvsum march.csv' }),
    ...run(harmless, terminal(`csvsum: command not found ${HOSTILE}\n`, 127)),
  );
  await add(
    propose('files', 'Edit march.csv', { diff }),
    ...run(
      { by: 'rule', reason: 'Rule: Allow using the file march.csv', risks: ['overwrites'] },
      {
        view: {
          type: 'edit',
          path: '/home/ada/work/march.csv',
          diff,
          added: 1,
          removed: 1,
          before: versions[0],
          after: versions[1],
        },
      },
    ),
  );
  await add({ type: 'commentary', text: 'Now the message.' });
  await add(
    propose('click', 'Click “To”', { place: 'Mail', mark: { type: 'point', at: { x: 400, y: 157 } } }),
    ...run(harmless, { picture: screens[1], changed: { x: 212, y: 150, width: 300, height: 14 } }),
  );
  await add(
    propose('type', 'Type “請查收三月的發票”', {
      place: 'Mail',
      text: '請查收三月的發票\nمرفق جدول الفواتير',
    }),
    ...run(harmless, { picture: screens[2], changed: { x: 212, y: 194, width: 640, height: 102 } }),
  );
  await add(
    propose('shell', 'rm -r drafts', { text: 'rm -r drafts' }),
    ...ask('deletes', { decision: 'deny', note: 'Keep the drafts' }),
    finish('denied', { refused: { by: 'person', reason: 'You denied it' } }),
  );
  await add(
    propose('click', 'Click “Send”', {
      place: 'Mail',
      mark: { type: 'point', at: { x: 272, y: 630 }, outline: { x: 212, y: 604, width: 120, height: 52 } },
    }),
    ...ask('sends', { decision: 'approve' }),
    ...run(
      { by: 'person', reason: 'You approved it' },
      { picture: screens[3], changed: { x: 212, y: 326, width: 700, height: 190 } },
    ),
  );
  const tokens = { input: 1, output: 1, cacheRead: 0, cacheWrite5m: 0, cacheWrite1h: 0 };
  await add(
    { type: 'usage', model: 'claude', tokens, cost: 0.11 },
    {
      type: 'files_changed',
      files: [
        { path: 'march.csv', change: 'changed' },
        { path: 'الملخص.txt', change: 'made' },
      ],
      more: 0,
    },
    ended(SAMPLE_ANSWER),
  );
  return { id, screens, versions };
}
