import { spawnSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { tempFolder } from '../support/temp.ts';

test.each([
  ['', { 'main/agent/a.ts': '../session/b.ts', 'main/session/b.ts': '../../shared/c.ts' }],
  ['A circle', { 'shared/a.ts': './b.ts', 'shared/b.ts': './a.ts' }],
  ['A circle', { 'renderer/a/one.tsx': '../b/one.ts', 'renderer/b/two.ts': '../a/two.ts' }],
  ['not below it', { 'main/agent/a.ts': '../routines/b.ts' }],
  ['not below it', { 'renderer/a.ts': '../main/util/b.ts' }],
  ['only main/app', { 'main/cli/a.ts': 'electron' }],
  ['without Node', { 'shared/a.ts': 'node:fs' }],
  ['no layer', { 'main/new/a.ts': 'zod' }],
])('the check of imports says “%s” of %j', (words, imports) => {
  const root = tempFolder();
  for (const [file, name] of Object.entries(imports)) {
    mkdirSync(dirname(join(root, file)), { recursive: true });
    writeFileSync(join(root, file), `import type { A } from '${name}';\n`);
  }
  const { status, stderr } = spawnSync('scripts/node', ['scripts/check-imports.ts', root], {
    encoding: 'utf8',
  });
  expect([status, stderr]).toEqual([words ? 1 : 0, expect.stringContaining(words)]);
});
