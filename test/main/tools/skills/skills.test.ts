import { execFileSync } from 'node:child_process';
import { appendFileSync, chmodSync, existsSync, lstatSync, readdirSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { filesThrough } from '../../../../src/main/files/through-programs.ts';
import { shellTool } from '../../../../src/main/tools/shell/index.ts';
import { skillsTool } from '../../../../src/main/tools/skills/index.ts';
import { openInstalledSkills } from '../../../../src/main/tools/skills/installed.ts';
import { takeSnapshot } from '../../../../src/main/tools/skills/snapshot.ts';
import { unhidden } from '../../../../src/shared/library.ts';
import { type HarnessOptions, openTool, toolContext } from '../../../support/tools.ts';
import { setUp } from '../../sandbox/support.ts';
import { GREETER, writeSkill } from './support.ts';

async function open() {
  const { context, close } = await toolContext();
  onTestFinished(close);
  const { store, dataFolder } = context;
  const shelf = openInstalledSkills(store);
  return {
    shelf,
    dataFolder,
    at: (...path: string[]) => join(dataFolder, 'skills', ...path),
    install: async (folder = writeSkill()) => shelf.approve(await shelf.review({ folder })),
    states: async () => Object.fromEntries((await shelf.list()).map(({ name, state }) => [name, state])),
    provided: () => skillsTool.open(context),
    async tools(options?: HarnessOptions) {
      const harness = await openTool([skillsTool, shellTool], { dataFolder, ...options });
      onTestFinished(harness.close);
      return harness;
    },
  };
}

const folderIn = (text: string) => /\/tmp\/skill\.\w+/.exec(text)![0];

test('a review shows every file and installs nothing', async () => {
  const { shelf, provided } = await open();
  const folder = writeSkill({
    ...GREETER,
    'a.bin': Buffer.of(1, 0, 2),
    '.hidden': 'a\u{e0041}',
    '.git/config': 'x',
  });
  const review = await shelf.review({ folder: join(folder, 'SKILL.md') });
  expect(Object.fromEntries(review.files.map(({ path, text }) => [path, text]))).toEqual({
    ...GREETER,
    'a.bin': null,
    '.hidden': 'a\u{e0041}',
  });
  expect(review.cautions.join('\n')).toMatch(
    /Not text.*a\.bin.*\n.*invisible.*\.hidden.*\n.*ignores its “allowed-tools”/,
  );
  expect(await shelf.list()).toEqual([]);
  expect(await provided()).toBeUndefined();
});

test('only what spelling needs stays invisible', () => {
  for (const text of ['⚠️ 👩‍💻', 'می‌خواهم', 'a\tb\n']) expect(unhidden(text)).toBe(text);
  expect(unhidden('⚠\ufe0f\ufe0f a\u200cb\u202e')).toBe('⚠\ufe0f⟨U+FE0F⟩ a⟨U+200C⟩b⟨U+202E⟩');
});

test('the model gets the description, then the rest on demand, from the copy', async () => {
  const { install, tools } = await open();
  const long = Array.from({ length: 5000 }, (_, index) => `${index} 😀`).join(' ');
  const fromWindows = `\ufeff${GREETER['scripts/greet.sh'].replaceAll('\n', '\r\n')}`;
  const source = writeSkill({ ...GREETER, 'long.md': long, 'scripts/greet.sh': fromWindows });
  await install(source);
  rmSync(source, { recursive: true });
  const { tool, call, workFolder } = await tools();
  expect(tool.guidance).toContain('- greeter: Use when: greeting someone');
  expect(tool.guidance).not.toContain('greet.sh');

  const loaded = await call('use_skill', { name: 'greeter' });
  expect(loaded.description).toMatchObject({ kind: 'skills', effect: { type: 'none' } });
  expect(loaded.text).toContain('Run scripts/greet.sh.');
  expect(loaded.text).not.toMatch(/Ahoy|allowed-tools/);
  const read = async (file: string, offset?: number) =>
    (await call('use_skill', { name: 'greeter', file, offset })).text;
  expect(await read('./references/word.txt')).toBe('Ahoy\n');
  const pages = [await read('long.md'), await read('long.md', 16_000), await read('long.md', 32_000)];
  expect(pages.join('').replace(/\n\[There is more: use offset \d+000\.\]/g, '')).toBe(long);
  await expect(read('../../deskhand.db')).rejects.toThrow('has no file');
  await expect(call('use_skill', { name: '../greeter' })).rejects.toThrow('Use one of: greeter.');

  const copy = folderIn(loaded.text);
  expect((await call('bash', { command: `${copy}/scripts/greet.sh Sam` })).text).toContain('Ahoy, Sam');
  expect(readdirSync(workFolder)).toEqual([]);
  await tool.close!(false);
  expect(existsSync(copy)).toBe(false);
});

test('scripts run in the sandbox, which cannot see the data folder', async () => {
  const { install, tools, dataFolder, at } = await open();
  await install();
  const host = await setUp({ dataFolder }).acquire();
  const { call } = await tools({ desktop: { ...host, files: filesThrough(host.programs!) } });
  const copy = folderIn((await call('use_skill', { name: 'greeter' })).text);
  const command = `${copy}/scripts/greet.sh Sam; test -e ${at('greeter')} || echo hidden`;
  expect((await call('bash', { command })).text).toContain('Ahoy, Sam\nhidden');
  expect(existsSync(copy)).toBe(false);
});

test('a desktop with no programs still gets the instructions', async () => {
  const { install, dataFolder } = await open();
  await install();
  const { call, close } = await openTool(skillsTool, {
    dataFolder,
    desktop: { programs: null, files: null },
  });
  onTestFinished(close);
  expect((await call('use_skill', { name: 'greeter' })).text).toMatch(/greet\.sh\..*runs no scripts/s);
});

test.each<[string, (folder: string) => void, string[]]>([
  [
    'an edit',
    (folder) => appendFileSync(join(folder, 'scripts/greet.sh'), '#'),
    ['scripts/greet.sh changed'],
  ],
  ['a new file', (folder) => writeSkill({ 'scripts/os.py': '' }, folder), ['scripts/os.py new']],
  ['a new mode', (folder) => chmodSync(join(folder, 'SKILL.md'), 0o700), ['SKILL.md changed']],
  ['a lost file', (folder) => rmSync(join(folder, 'references/word.txt')), []],
])('%s withholds a skill, even from a running task, until it is reviewed', async (_, change, marked) => {
  const { shelf, install, tools, at, states, provided } = await open();
  await install();
  const { call } = await tools();
  change(at('greeter'));
  expect(await states()).toEqual({ greeter: 'changed' });
  expect(await provided()).toBeUndefined();
  await expect(call('use_skill', { name: 'greeter' })).rejects.toThrow('since the person reviewed it');

  const review = await shelf.review({ name: 'greeter' });
  expect(review.files.flatMap(({ path, change }) => (change ? `${path} ${change}` : []))).toEqual(marked);
  expect(review.cautions.join().includes('Removed since')).toBe(marked.length === 0);
  await shelf.approve(review);
  expect(await states()).toEqual({ greeter: 'ready' });
});

test('a folder that changes between the review and the yes is not installed', async () => {
  const { shelf } = await open();
  const folder = writeSkill();
  const review = await shelf.review({ folder });
  appendFileSync(join(folder, 'scripts/greet.sh'), 'echo more');
  await expect(shelf.approve(review)).rejects.toThrow('changed while you were reviewing');
  expect(await shelf.list()).toEqual([]);
});

test('installing again replaces the whole skill, and removing forgets the review', async () => {
  const { shelf, install, at, states } = await open();
  await install();
  const folder = writeSkill({ 'SKILL.md': GREETER['SKILL.md'] });
  expect((await shelf.review({ folder })).cautions[0]).toContain('replaces');
  await install(folder);
  await install(at('greeter'));
  expect(readdirSync(at(), { recursive: true })).toEqual(['greeter', 'greeter/SKILL.md']);
  await expect(shelf.remove('..')).rejects.toThrow('no skill');
  await shelf.remove('greeter');
  symlinkSync(folder, at('greeter'));
  expect(await states()).toEqual({ greeter: 'unreviewed' });
  await shelf.remove('greeter');
  expect(readdirSync(folder)).toEqual(['SKILL.md']);
});

test('skills put there by hand are listed, the broken with their reason, and spoil no other', async () => {
  const { shelf, install, at, provided } = await open();
  await install();
  const text = '---\r\ndescription: Für später\r\n---\r\nBody.\r\n';
  const files = {
    bom: `\ufeff${text}`,
    little: Buffer.from(`\ufeff${text}`, 'utf16le'),
    big: Buffer.from(`\ufeff${text}`, 'utf16le').swap16(),
    windows: Buffer.from(text, 'latin1'),
    unclosed: '---\nname: a\nBody.',
    binary: Buffer.of(1, 0, 2),
  };
  for (const [name, content] of Object.entries(files)) writeSkill({ 'skill.md': content }, at(name));
  writeSkill({ 'README.md': 'x' }, at('empty'));
  const listed = (await shelf.list()).map(
    (one) => `${one.name} ${one.state} ${one.problem?.cause ?? one.description}`,
  );
  expect(listed).toEqual([
    'big unreviewed Für später',
    'binary broken skill.md is not a text file.',
    'bom unreviewed Für später',
    `empty broken There is no SKILL.md in ${at('empty')}.`,
    'greeter ready Use when: greeting someone',
    'little unreviewed Für später',
    'unclosed broken The front matter of SKILL.md never ends.',
    'windows unreviewed Für später',
  ]);
  expect(await provided()).toMatchObject({ guidance: expect.stringMatching(/^.*\n- greeter: .*$/) });
});

test('a link inside the skill becomes a copy', async () => {
  const { install, at } = await open();
  const folder = writeSkill();
  symlinkSync('SKILL.md', join(folder, 'README.md'));
  await install(folder);
  expect(lstatSync(at('greeter/README.md')).isFile()).toBe(true);
});

const many = Object.fromEntries(Array.from({ length: 200 }, (_, index) => [`f/${index}`, '']));
test.each<[string, (folder: string) => unknown]>([
  ['leads out', (folder) => symlinkSync(join(writeSkill(), 'SKILL.md'), join(folder, 'link'))],
  ['leads out', (folder) => symlinkSync('..', join(folder, 'link'))],
  ['neither a plain file', (folder) => symlinkSync('scripts', join(folder, 'link'))],
  ['neither a plain file', (folder) => symlinkSync('nowhere', join(folder, 'link'))],
  ['neither a plain file', (folder) => execFileSync('mkfifo', [join(folder, 'pipe')])],
  ['control character', (folder) => writeSkill({ 'a\nb': '' }, folder)],
  ['more than 200 files', (folder) => writeSkill(many, folder)],
  ['up to 10 MB', (folder) => writeSkill({ a: Buffer.alloc(6e6), b: Buffer.alloc(6e6) }, folder)],
  ['SKILL.md is too large', (folder) => writeSkill({ 'SKILL.md': 'x'.repeat(100_001) }, folder)],
  ['no folder', (folder) => rmSync(folder, { recursive: true })],
])('refused: %s (%#)', async (reason, spoil) => {
  const folder = writeSkill();
  spoil(folder);
  await expect(takeSnapshot(folder)).rejects.toThrow(reason);
});

test('a secret is hidden even where it lies across two pages', async () => {
  const { install, tools } = await open();
  await install(writeSkill({ ...GREETER, 'long.md': `${'x'.repeat(15_995)}canary-7Q2` }));
  const { call } = await tools({ secrets: { KEY: 'canary-7Q2' } });
  const page = async (offset: number) =>
    (await call('use_skill', { name: 'greeter', file: 'long.md', offset })).text;
  expect((await page(0)) + (await page(16_000))).not.toMatch(/canar|7Q2/);
});
