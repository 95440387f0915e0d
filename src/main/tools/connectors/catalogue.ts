import type { ConnectorTool } from '../../../shared/connectors.ts';
import { fold } from '../../../shared/folding.ts';
import { counted, INVISIBLE, shorten } from '../../../shared/text.ts';
import { RESULT_LIMIT } from '../shell/clip.ts';

/** The most characters that all connectors together add to each request. */
const INDEX_LIMIT = 4000;
const MOST_FOUND = 5;

export interface Listing {
  name: string;
  tools: readonly ConnectorTool[];
}

/** Hidden characters could carry words that the person does not see in Settings. */
const visible = (text: string, length: number): string =>
  shorten(text.replace(/\s/g, ' ').replace(INVISIBLE, ''), length);

const fieldsOf = (value: unknown): Record<string, unknown> =>
  typeof value === 'object' && value !== null ? (value as Record<string, unknown>) : {};

const textsIn = (value: unknown): string[] => [value].flat().filter((each) => typeof each === 'string');

export const requiredBy = (schema: unknown): string[] => textsIn(fieldsOf(schema).required);

function typeOf(schema: unknown, depth: number): string {
  const { type, enum: choices, items, properties, anyOf } = fieldsOf(schema);
  if (depth > 3) return 'any';
  if (Array.isArray(choices)) return choices.map((choice) => JSON.stringify(choice)).join('|');
  if (Array.isArray(anyOf)) return anyOf.map((each) => typeOf(each, depth + 1)).join('|');
  if (type === 'array') return `[${typeOf(items, depth + 1)}]`;
  return properties ? `{${parametersOf(schema, depth + 1)}}` : textsIn(type).join('|') || 'any';
}

function parametersOf(schema: unknown, depth = 0): string {
  const required = requiredBy(schema);
  return Object.entries(fieldsOf(fieldsOf(schema).properties))
    .map(([name, each]) => `${name}${required.includes(name) ? '' : '?'}: ${typeOf(each, depth)}`)
    .join(', ');
}

const signatureOf = ({ name, schema }: ConnectorTool): string =>
  visible(`${name}(${parametersOf(schema)})`, 400);
const nameOf = ({ name }: ConnectorTool): string => visible(name, 128);
const gistOf = ({ description }: ConnectorTool): string =>
  visible(description.split(/(?<=\.)\s/)[0] ?? '', 120);

/** As much of one connector's tools as fits: with what they do, with their arguments, or by name alone. */
function entryOf({ name, tools }: Listing, limit: number): string {
  if (tools.length === 0) return `${name}: its tools are not known yet.`;
  const names = tools.map(nameOf).join(', ');
  const some = names.slice(0, Math.max(0, names.lastIndexOf(', ', Math.max(0, limit - 100))));
  const forms = [
    `${name}:\n${tools.map((tool) => `- ${signatureOf(tool)} ${gistOf(tool)}`).join('\n')}`,
    `${name}:\n${tools.map((tool) => `- ${signatureOf(tool)}`).join('\n')}`,
    `${name}: ${names}`,
  ];
  return (
    forms.find(({ length }) => length <= limit) ??
    `${name}: ${counted(tools.length, 'tool')}, such as ${some}`
  );
}

/** What the model is told beforehand. A connector with few tools leaves its room to the others. */
export function indexOf(listings: readonly Listing[], limit = INDEX_LIMIT): string {
  let room = limit;
  return listings
    .toSorted((a, b) => a.tools.length - b.tools.length)
    .map((listing, index) => {
      const entry = entryOf(listing, Math.floor(room / (listings.length - index)));
      room -= entry.length + 1;
      return entry;
    })
    .join('\n');
}

export function definitionOf(connector: string, tool: ConnectorTool): string {
  const { $schema: _, ...schema } = tool.schema;
  const whole = JSON.stringify(schema);
  const input = whole.length <= 10_000 ? visible(whole, 10_000) : signatureOf(tool);
  return `${connector}: ${nameOf(tool)}\n${visible(tool.description, 3000)}\nArguments: ${input}`;
}

/** The definitions of the tools that fit the words best, and the names of the next best. */
export function search(listings: readonly Listing[], query: string): string {
  const words = fold(query).match(/[\p{L}\p{N}]+/gu) ?? [];
  if (words.length === 0) return indexOf(listings, RESULT_LIMIT);
  const all = listings.flatMap(({ name, tools }) =>
    tools.map((tool) => ({ connector: name, tool, score: 0 })),
  );
  const texts = all.map(({ connector, tool }) => [fold(tool.name), fold(`${connector} ${tool.description}`)]);
  for (const stem of words.map((word) => word.replace(/(?<=...)s$/, ''))) {
    const hits = texts.map(([name, rest]): number =>
      name?.includes(stem) ? 3 : rest?.includes(stem) ? 1 : 0,
    );
    // A word that many tools have tells little.
    const weight = Math.log(1 + all.length / (hits.filter(Boolean).length || 1));
    for (const [index, each] of all.entries()) each.score += (hits[index] ?? 0) * weight;
  }
  const named = all.filter(({ tool }) => query.split(/[\s,]+/).includes(tool.name));
  const isExact = named.length >= query.trim().split(/[\s,]+/).length;
  const ranked = all.filter(({ score }) => score > 0).sort((a, b) => b.score - a.score);
  const found = isExact ? named : [...new Set([...named, ...ranked])];
  if (found.length === 0)
    return 'No tool has those words. Try others, or leave the query out to list them all.';
  let length = 0;
  const shown = found
    .slice(0, MOST_FOUND)
    .map(({ connector, tool }) => definitionOf(connector, tool))
    .filter((text, index) => {
      length += text.length;
      return index === 0 || length <= RESULT_LIMIT;
    });
  const others = found.slice(shown.length, 30).map(({ connector, tool }) => `${connector}: ${nameOf(tool)}`);
  return [...shown, ...(others.length > 0 ? [`Others that may fit: ${others.join(', ')}`] : [])].join('\n\n');
}

export const adviceOf = (connector: string, instructions: string): string =>
  `What ${connector} says of itself: ${visible(instructions, 2000)}`;
