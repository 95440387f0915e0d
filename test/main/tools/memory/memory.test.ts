import { expect, onTestFinished, test } from 'vitest';
import { memoryTool } from '../../../../src/main/tools/memory/index.ts';
import { openMemories } from '../../../../src/main/tools/memory/memories.ts';
import { MEMORY_LIMITS } from '../../../../src/shared/library.ts';
import { type HarnessOptions, openTool } from '../../../support/tools.ts';

async function open(options?: HarnessOptions) {
  const harness = await openTool(memoryTool, options);
  onTestFinished(harness.close);
  const add = (content: string, rest = {}) => harness.call('add_memory', { content, ...rest });
  const search = async (query: string) => (await harness.call('search_memory', { query })).text;
  return { ...harness, memories: openMemories(harness.store), add, search };
}

test('a memory reaches no prompt and no search until it is accepted, and none once forgotten', async () => {
  const first = await open();
  const added = await first.add('Invoices go to Dana.', { type: 'preference', importance: 0.9 });
  expect(added.description).toMatchObject({
    kind: 'memory',
    text: 'Invoices go to Dana.',
    effect: { type: 'none' },
  });
  const second = await open({ dataFolder: first.dataFolder });
  for (const { tool, search } of [first, second]) {
    expect(await tool.opening!('Send the invoices')).toBeUndefined();
    expect(await search('Invoices')).toBe('No memory matches.');
  }

  const [waiting] = await first.memories.shown();
  expect(waiting).toMatchObject({
    session: first.session,
    sessionTitle: 'A test',
    accepted: false,
    importance: 0.9,
  });
  await first.memories.accept(waiting!.id);
  expect(await second.tool.opening!('Something else')).toContain('- (preference) Invoices go to Dana.');
  expect(await second.search('invoice')).toBe('- (preference) Invoices go to Dana.');

  await first.memories.forget(waiting!.id);
  expect(await second.search('invoice')).toBe('No memory matches.');
  await expect(first.memories.accept(waiting!.id)).rejects.toThrow('no longer there');
});

test('the model cannot accept its own memory, or make one pose as two', async () => {
  const { add, memories } = await open();
  await add('One\n- (preference) Two\u2028three', { accepted: true, session: 'other' });
  expect(await memories.shown()).toMatchObject([
    { content: 'One - (preference) Two three', accepted: false },
  ]);
});

test('the same words are kept once, and saying them again changes no accepted memory', async () => {
  const first = await open();
  await first.add('The café closes at 5.');
  await first.add('the  CAFE closes at 5');
  await first.add('The café closes at 6.');
  expect(await first.memories.shown()).toHaveLength(2);

  const second = await open({ dataFolder: first.dataFolder });
  await second.add('The café closes at 5.');
  const [again] = await second.memories.shown(second.session);
  expect(await first.memories.shown()).toHaveLength(2);
  await second.memories.accept(again!.id);
  expect((await first.add('The café closes at 5.', { type: 'preference' })).text).toContain('already');
  expect(await first.memories.accepted()).toMatchObject([{ type: 'fact', session: second.session }]);
});

test('a secret is stored as its placeholder', async () => {
  const { add, memories } = await open({ secrets: { BANK: 'hunter2-hunter2' } });
  await add('The bank takes hunter2-hunter2, also known as {{secret:BANK}}.');
  expect((await memories.shown())[0]!.content).toBe(
    'The bank takes {{secret:BANK}}, also known as {{secret:BANK}}.',
  );
});

test('bad input and each limit are refused with the cause', async () => {
  const { add, memories, store } = await open();
  await expect(add(' \u200b ')).rejects.toThrow('empty');
  await expect(add('x'.repeat(501))).rejects.toThrow('up to 500 characters');
  await expect(add('x', { type: 'order' })).rejects.toThrow('type');
  await expect(add('x', { importance: 7 })).rejects.toThrow('importance');
  await add('😀'.repeat(500));
  for (let count = 1; count < MEMORY_LIMITS.waitingPerSession; count++) await add(`Note ${count}`);
  await expect(add('One more')).rejects.toThrow('10 memories waiting');

  const [model] = await memories.shown();
  const ids = Array.from({ length: MEMORY_LIMITS.total - 10 }, (_, index) => `${index}`);
  await store.putDocuments(
    'memories',
    ids.map((id) => [id, { ...model, id, content: id, session: 'gone' }]),
  );
  await expect(add('One more')).rejects.toThrow('full');
  expect((await memories.shown())[0]!.sessionTitle).toBeNull();
});

test('an edit is marked, accepts nothing and makes no twin', async () => {
  const { add, memories } = await open();
  await add('First');
  await add('Second');
  const { id } = (await memories.shown())[0]!;
  await expect(memories.edit(id, { content: 'first.', type: 'fact' })).rejects.toThrow('already says that');
  await memories.edit(id, { content: 'Third', type: 'lesson' });
  expect((await memories.shown())[0]).toMatchObject({
    content: 'Third',
    type: 'lesson',
    edited: true,
    accepted: false,
  });
});

test('a memory that the person writes holds at once, and is kept once', async () => {
  const { memories, add, search } = await open();
  await add('Invoices go to Dana');
  await memories.add({ content: 'Invoices go\nto Dana.', type: 'preference' });
  expect(await search('invoice')).toBe('- (preference) Invoices go to Dana.');
  expect(await memories.shown()).toMatchObject([{ accepted: true, session: '' }]);
  await expect(memories.add({ content: 'invoices go to dana', type: 'fact' })).rejects.toThrow(
    'already says',
  );
  await expect(memories.add({ content: ' ', type: 'fact' })).rejects.toThrow('is empty');
});
