// Usage: scripts/node scripts/check-imports.ts [SRC]
// Checks that imports point down the layers, with no circle between files or folders, types included.
import { globSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

/** From the top down. Those in one row do not import each other. docs/internals/architecture.md says what each is for. */
const MAIN_LAYERS = [
  'app cli',
  'checks mcp',
  'core.ts',
  'schedules rows',
  'queue',
  'history',
  'agent routines',
  'session',
  'tools',
  'connectors',
  'approval model',
  'desktop',
  'sandbox screen',
  'files',
  'store documents',
  'secrets programs',
  'util',
].map((row) => row.split(' '));
const IMPORT = /(?:from|import) ?\(?'([^']+)'/g;

const root = process.argv[2] ?? 'src';
const faults: string[] = [];
/** Between the files and folders that lie side by side: which imports which, with one example. */
const edges = new Map<string, Map<string, string>>();
const layerOf = (name = ''): number => MAIN_LAYERS.findIndex((row) => row.includes(name));

for (const file of globSync('**/*.{ts,tsx}', { cwd: root })) {
  const from = file.split('/');
  if (from[0] === 'main' && layerOf(from[1]) < 0) faults.push(`${file} is in no layer.`);
  for (const [, name = ''] of readFileSync(join(root, file), 'utf8').matchAll(IMPORT)) {
    const example = `${file} imports ${name}`;
    if (name === 'electron' && !/^(main\/app|preload)\//.test(file))
      faults.push(`${example}, which only main/app and the preload may.`);
    if (name.startsWith('node:') && from[0] !== 'main') faults.push(`${example}, but runs without Node.`);
    const to = join(dirname(file), name).split('/');
    if (!name.startsWith('.') || to[0] === '..') continue;
    const depth = from.findIndex((part, index) => part !== to[index]);
    const up =
      depth === 0
        ? to[0] !== 'shared'
        : depth === 1 && from[0] === 'main' && layerOf(to[1]) <= layerOf(from[1]);
    if (up) faults.push(`${example}, which is not below it.`);
    const [a = '', b = ''] = [from, to].map((parts) => parts.slice(0, depth + 1).join('/'));
    edges.set(a, (edges.get(a) ?? new Map()).set(b, example));
  }
}

const visited = new Set<string>();
function visit(node: string, trail: readonly { node: string; example: string }[]): void {
  const start = trail.findIndex((step) => step.node === node);
  if (start >= 0)
    faults.push(['A circle:', ...trail.slice(start).map(({ example }) => example)].join('\n  '));
  if (visited.has(node)) return;
  visited.add(node);
  for (const [next, example] of edges.get(node) ?? []) visit(next, [...trail, { node, example }]);
}
for (const node of edges.keys()) visit(node, []);

for (const fault of faults) console.error(fault);
process.exitCode = faults.length > 0 ? 1 : 0;
