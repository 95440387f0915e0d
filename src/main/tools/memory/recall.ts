import type { Memory } from '../../../shared/library.ts';
import { hasEvery, searchTerms } from '../../../shared/search-terms.ts';
import { termsOf } from './terms.ts';

/** The most that memories add to the start of a session, or to one search result. */
export const TOKEN_BUDGET = 1000;
/** A task is matched by this much of its start. */
const QUERY_CHARACTERS = 4000;
/** A match this much weaker than the best is noise. */
const WEAKEST_SHARE = 0.2;

const HEADING =
  'Notes from earlier tasks, which the person has accepted. They may be out of date, and the task comes first.';

/** Three bytes a token: a little over for English, and about right for Chinese. */
export function estimateTokens(text: string): number {
  return Math.ceil(Buffer.byteLength(text) / 3);
}

/** The memories that share terms with the query, best first. Rare terms count most; then importance, then youth. */
export function rank(memories: readonly Memory[], query: string): Memory[] {
  const indexed = memories.map((memory) => ({ memory, terms: termsOf(memory.content), score: 0 }));
  for (const term of termsOf(query.slice(0, QUERY_CHARACTERS))) {
    const holders = indexed.filter(({ terms }) => terms.has(term));
    const rarity = Math.log(1 + indexed.length / holders.length);
    for (const holder of holders) holder.score += term.length === 1 ? rarity / 2 : rarity;
  }
  const best = Math.max(0, ...indexed.map(({ score }) => score));
  return indexed
    .filter(({ score }) => score > best * WEAKEST_SHARE)
    .map(({ memory, terms, score }) => ({
      memory,
      weight: (score * (1 + memory.importance)) / Math.log(8 + terms.size),
    }))
    .sort((a, b) => b.weight - a.weight || b.memory.createdAt - a.memory.createdAt)
    .map(({ memory }) => memory);
}

function lineOf({ type, content }: Memory): string {
  return `- (${type}) ${content}`;
}

/** Those that fit the budget, in order. */
function fitting(memories: Iterable<Memory>, budget: number): Memory[] {
  let left = budget;
  return [...memories].filter((memory) => {
    const cost = estimateTokens(`\n${lineOf(memory)}`);
    if (cost > left) return false;
    left -= cost;
    return true;
  });
}

/** What a new session starts with. Preferences always count, but leave half the budget to what matches the task. */
export function openingFor(memories: readonly Memory[], task: string): string | undefined {
  const budget = TOKEN_BUDGET - estimateTokens(HEADING);
  const matches = rank(memories, task);
  const byImportance = memories.toSorted((a, b) => b.importance - a.importance || b.createdAt - a.createdAt);
  const preferences = [...new Set([...matches, ...byImportance])].filter(({ type }) => type === 'preference');
  const chosen = fitting(new Set([...fitting(preferences, budget / 2), ...matches, ...preferences]), budget);
  return chosen.length > 0 ? [HEADING, ...chosen.map(lineOf)].join('\n') : undefined;
}

export function searchResult(memories: readonly Memory[], query: string): string {
  const terms = searchTerms(query.slice(0, QUERY_CHARACTERS));
  const literal = memories.filter(
    ({ content, type }) => hasEvery(terms, content) || terms.every(({ words }) => words.join(' ') === type),
  );
  const found = new Set([...rank(memories, query), ...literal]);
  if (found.size === 0) return 'No memory matches.';
  const lines = fitting(found, TOKEN_BUDGET).map(lineOf);
  if (lines.length < found.size) lines.push(`${found.size - lines.length} more match less well.`);
  return lines.join('\n');
}
