import { appendFileSync, existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { memoryOffers } from '../../../src/main/cli/library.ts';
import { memoryTool } from '../../../src/main/tools/memory/index.ts';
import { deskhandWith } from '../../support/deskhand.ts';
import { openTool } from '../../support/tools.ts';
import { GREETER, writeSkill } from '../tools/skills/support.ts';

test('memories are listed, accepted and forgotten', async () => {
  const { run, home } = deskhandWith();
  const { call, tool, store, session, close } = await openTool(memoryTool, { dataFolder: home });
  await call('add_memory', { content: 'Invoices go to\u200b Dana.' });
  const { stdout } = await run(['memory']);
  expect(stdout).toMatch(new RegExp(`Waiting .* ${session}\n +Invoices go to⟨U\\+200B⟩ Dana`));
  const id = stdout.split(' ')[0]!;
  expect(await memoryOffers(store, session)).toEqual([expect.stringContaining(`memory accept ${id}`)]);

  expect(await run(['memory', 'accept', 'nothing'])).toMatchObject({ code: 2 });
  expect(await run(['memory', 'accept', id])).toMatchObject({ code: 0 });
  expect(await memoryOffers(store, session)).toEqual([]);
  expect(await tool.opening!('An invoice')).toContain('Dana');
  expect(await run(['memory', 'forget', id])).toMatchObject({ code: 0 });
  expect((await run(['memory', 'list', '--json'])).events).toEqual([]);
  await close();
});

test('a skill is shown in full, and installed only after a yes', async () => {
  const { run, start, home } = deskhandWith();
  function answered(answer: string, ...args: string[]) {
    const command = start(['skill', ...args], { stdin: true });
    command.send(answer);
    return command.finished;
  }
  const installed = join(home, 'skills/greeter');
  const folder = writeSkill({ ...GREETER, 'notes.txt': 'a\u001b[2Jb' });

  const closed = await run(['skill', 'install', folder]);
  for (const line of Object.values(GREETER).join('').split('\n'))
    expect(closed.stdout).toContain(`│ ${line}`);
  expect(closed.stdout).toContain('a⟨U+001B⟩[2Jb');
  expect([closed.code, (await answered('', 'install', folder)).code, existsSync(installed)]).toEqual([
    1,
    1,
    false,
  ]);
  expect(await answered('y', 'install', folder)).toMatchObject({ code: 0 });

  appendFileSync(join(installed, 'notes.txt'), '!');
  expect((await run(['skill', 'list'])).stdout).toContain('greeter  Changed on disk');
  expect((await answered('yes', 'review', 'greeter')).stdout).toContain('notes.txt (7 B · changed)');
  expect((await run(['skill', '--json'])).events).toMatchObject([{ name: 'greeter', state: 'ready' }]);

  expect(await run(['skill', 'remove', '..'])).toMatchObject({ code: 2 });
  expect(await run(['skill', 'remove', 'greeter'])).toMatchObject({ code: 0 });
  expect(existsSync(installed)).toBe(false);
});
