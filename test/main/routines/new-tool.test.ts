import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, beforeEach, expect, it } from 'vitest';
import { z } from 'zod';
import { customTool, plainAction, type ToolProvider } from '../../../src/main/tools/tool.ts';
import { PROVIDERS } from '../../../src/main/tools/toolbox.ts';
import { nameValue } from '../../../src/shared/routines/edits.ts';
import { stepWords } from '../../../src/shared/routines/step-words.ts';
import { calls, tool } from '../../support/api/index.ts';
import { tempFolder } from '../../support/temp.ts';
import { openScene, type Scene, type Stage } from './scene.ts';

const SECRET = 'canary-7Q2';
const sent: string[] = [];
let channel: string;

// The one file.
const Input = z.object({ to: z.array(z.string()), message: z.string(), once: z.boolean().optional() });
const pagerTool: ToolProvider = {
  open: async () =>
    customTool('page_people', 'Send people a message.', Input, ({ to, message, once }) =>
      plainAction(
        {
          kind: 'other',
          title: `Page ${to.join(' and ')}`,
          text: message,
          effect: { type: 'other', text: message },
          subject: channel,
          once,
        },
        async ({ reveal }) => {
          sent.push(`${to}: ${reveal(message)}`);
          return { content: [`Sent ${sent.at(-1)}`] };
        },
      ),
    ),
};
// The one line.
PROVIDERS.push(pagerTool);

let scene: Scene;
let stage: Stage;
beforeAll(async () => {
  scene = await openScene({ DESKHAND_SECRET_pin: SECRET });
  stage = await scene.stage();
});
beforeEach(() => {
  sent.length = 0;
  channel = 'Night shift';
});
afterAll(() => scene.close());

const page = (message: string, once?: boolean) => calls(tool('page_people', { to: ['Ada'], message, once }));

it('a new tool is redacted, saved, exported, asked about and replayed with other values', async () => {
  const { routines, store } = scene.core;
  const draft = await stage.record('Tell Ada the code', [page('The code: {{secret:pin}}')]);
  expect(sent).toEqual([`Ada: The code: ${SECRET}`]);
  const { id } = (await store.recentSessions())[0]!;
  expect(JSON.stringify([await store.events(id), scene.api.requests.at(-1)!.body])).not.toContain(SECRET);
  expect([draft.notes, draft.flags]).toEqual([[], []]);
  expect(stepWords(draft.steps[0]!)).toEqual({
    title: 'Use the tool “page_people”',
    detail: expect.stringMatching(/Ada[\s\S]*The code/),
  });

  const path = join(tempFolder(), 'a.routine.json');
  await routines.save({ ...nameValue(draft, { text: 'Ada', name: 'who' }), name: 'Made' });
  await routines.exportFile('Made', path);
  expect(readFileSync(path, 'utf8')).not.toContain(SECRET);
  await routines.save({ ...(await routines.importFile(path)), name: 'Page' });

  const requests = scene.api.requests.length;
  const task = await stage.launch('Page', {
    values: { who: 'Bo"b' },
    approval: { mode: 'risky', kinds: {} },
  });
  const card = await task.event('approval_requested');
  expect(card).toMatchObject({
    summary: 'Page Bo"b',
    findings: [{ risk: 'credential' }, { risk: 'unknown' }],
  });
  expect([card.offer, sent.length]).toEqual([undefined, 1]);
  task.run.controls.answer({ id: card.id, decision: 'approve' });
  expect((await task.ended).status).toBe('done');
  expect([sent[1], scene.api.requests.length]).toEqual([`Bo"b: The code: ${SECRET}`, requests]);

  channel = 'Everyone';
  const { end } = await stage.replay('Page', { waitSeconds: 0.01 });
  expect([end.answer, sent.length]).toEqual([
    expect.stringContaining('Expected “Night shift”. Found “Everyone”.'),
    2,
  ]);
});

it('a step that a routine cannot keep is named', async () => {
  const remember = calls(tool('add_memory', { type: 'fact', content: 'Ada works nights.' }));
  const draft = await stage.record('Say hello to Ada', [page('hello', true), remember, page('hello')]);
  expect(draft.steps).toHaveLength(1);
  expect(draft.notes).toEqual([
    'Left out, since a routine cannot repeat it: Page Ada.',
    'Left out, since a routine cannot repeat it: Suggest a fact to remember.',
  ]);
});

it('a routine whose tool is missing, or is one with checks of its own, does nothing', async () => {
  const draft = await stage.record('Say hello to Ada', [page('hello')]);
  const withCall = async (name: string) => {
    const steps = [
      ...draft.steps,
      { type: 'call', id: 'b', tool: name, input: { command: 'true' } } as const,
    ];
    return (await scene.core.routines.save({ ...draft, name, steps })).name;
  };
  expect((await stage.replay(await withCall('fax'))).end.answer).toContain('Step 2 needs the tool “fax”');
  await expect(stage.replay(await withCall('bash'))).rejects.toThrow('cannot use the tool “bash”');
  expect(sent).toHaveLength(1);
});

it('a wait and the start of a program read as sentences', () => {
  const title = (tool: string, input: any) => stepWords({ type: 'call', id: 'a', tool, input }).title;
  expect(title('browser_wait', { text: 'Saved' })).toBe('Wait until “Saved” is on the page');
  expect(title('start_program', { program: 'gimp', args: ['a.png'] })).toBe('Start “gimp a.png”');
});
