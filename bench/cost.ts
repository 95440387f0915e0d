import assert from 'node:assert/strict';
import { say } from '../test/support/api/index.ts';
import { demandClean, openClicking } from './clicking.ts';
import { median, type Row } from './support.ts';

const TURNS = 100;
const SCREENSHOT_TOKENS = 1334;
/** Sonnet 5.6, in US dollars for a million tokens. */
const PRICE = { input: 2, output: 10 };
/** About 1,500 tokens. */
const SUMMARY = 'Read another page of the report, and found no figure on it. '.repeat(90);

export async function run(): Promise<Row[]> {
  const { api, click, start, stop } = await openClicking('1280x800');
  try {
    let turn = 0;
    api.always(({ picture }) => (turn === TURNS ? say('Done') : click(turn++, picture!)));
    api.scriptSummary(...Array.from({ length: TURNS }, () => say(SUMMARY)));
    demandClean(await start().finished);

    // With no cache and no compaction, each request would hold the first one and every turn since.
    const turns = api.requests.filter(({ kind }) => kind === 'turn').map(({ usage }) => usage!);
    const sizes = turns.map(
      (usage) => usage.input_tokens + usage.cache_read_input_tokens + usage.cache_creation_input_tokens,
    );
    const growth = median(sizes.slice(1).map((size, index) => size - sizes[index]!));
    const plain = turns.reduce(
      (sum, { output_tokens }, index) =>
        sum + ((sizes[0]! + index * growth) * PRICE.input + output_tokens * PRICE.output) / 1e6,
      0,
    );
    // Were a screenshot cut short, the comparison would shrink with it.
    assert(growth > SCREENSHOT_TOKENS);
    const compactions = api.requests.length - turns.length;
    return [
      {
        measure: `Simulated cost of ${TURNS} clicks, each with a screenshot`,
        ours: `$${api.cost.toFixed(2)} with ${compactions} compactions, ${(plain / api.cost).toFixed(1)}x cheaper`,
        against: `$${plain.toFixed(2)} with no caching or compaction`,
        target: '≥ 20x cheaper',
        met: plain / api.cost >= 20,
      },
    ];
  } finally {
    await stop();
  }
}
