/** Usage: npm run bench [-- NAME...]. It prints a Markdown table, and exits with 1 if a target is missed. */
import { cpus, totalmem } from 'node:os';
import type { Row } from './support.ts';

const BENCHMARKS = [
  'peers',
  'steps',
  'settling',
  'resting',
  'typing',
  'toolkits',
  'browsing',
  'components',
  'cost',
  'long-run',
  'stopping',
  'private-desktop',
  'staging',
  'holding',
  'installing',
  'live-view',
  'shell',
  'judging',
  'crashes',
  'history',
  'start-up',
  'routines',
  'soak',
];

const asked = process.argv.slice(2);
const unknown = asked.find((name) => !BENCHMARKS.includes(name));
if (unknown) {
  console.error(`There is no benchmark “${unknown}”. Choose from: ${BENCHMARKS.join(', ')}.`);
  process.exit(2);
}

console.log(`${cpus().length} × ${cpus()[0]?.model}, ${Math.round(totalmem() / 2 ** 30)} GiB\n`);
console.log('| Measure | Deskhand | Against | Target | Met |\n|---|---|---|---|---|');
let allMet = true;
for (const name of asked.length > 0 ? asked : BENCHMARKS) {
  const rows: Row[] = await (await import(`./${name}.ts`)).run();
  for (const { measure, ours, against = '', target = '', met } of rows) {
    const verdict = met === undefined ? '' : met ? 'yes' : '**no**';
    console.log(`| ${measure} | ${ours} | ${against} | ${target} | ${verdict} |`);
    allMet &&= met ?? true;
  }
}
process.exit(allMet ? 0 : 1);
