import { Refusal } from './refusal.ts';

export const TOOLSET = 'computer_toolset_20260801';
const LATE = 'computer_20251124';
const EARLY = 'computer_20250124';

/** Id, dollars a million tokens (in, out, cache read), computer tools, cache minimum, thinking types. */
const ROWS: [string, number, number, number, string[], number, string][] = [
  ['sonnet-5-6', 2, 10, 0.1, [TOOLSET], 512, 'adaptive'],
  ['opus-5-6', 4, 20, 0.2, [TOOLSET], 512, 'adaptive'],
  ['fable-5-2', 8, 40, 0.2, [TOOLSET], 512, 'adaptive'],
  ['opus-5-5', 4, 20, 0.2, [TOOLSET], 512, 'adaptive'],
  ['sonnet-5-5', 2, 10, 0.1, [TOOLSET], 512, 'adaptive between_tools'],
  ['haiku-5-5', 0.1, 0.5, 0.01, [TOOLSET], 512, 'adaptive disabled'],
  ['fable-5-1', 10, 50, 0.25, [TOOLSET, LATE], 512, 'adaptive'],
  ['fable-5', 10, 50, 1, [TOOLSET, LATE], 512, 'adaptive'],
  ['opus-5', 5, 25, 0.5, [TOOLSET, LATE], 512, 'adaptive disabled'],
  ['sonnet-5', 2, 10, 0.2, [TOOLSET, LATE], 1024, 'adaptive disabled'],
  ['opus-4-8', 5, 25, 0.5, [TOOLSET, LATE], 1024, 'adaptive disabled'],
  ['opus-4-7', 5, 25, 0.5, [LATE], 2048, 'adaptive disabled'],
  ['opus-4-6', 5, 25, 0.5, [LATE], 4096, 'adaptive enabled disabled'],
  ['sonnet-4-6', 3, 15, 0.3, [LATE], 1024, 'adaptive enabled disabled'],
  ['opus-4-5', 5, 25, 0.5, [LATE], 4096, 'enabled disabled'],
  ['haiku-4-5', 1, 5, 0.1, [EARLY], 4096, 'enabled disabled'],
];
const DATED: Record<string, string> = {
  'claude-opus-4-5-20251101': 'claude-opus-4-5',
  'claude-haiku-4-5-20251001': 'claude-haiku-4-5',
};
const EFFORTS = ['low', 'medium', 'high', 'xhigh', 'max'];

export const MODELS = ROWS.map(([name, input, output, read, computerTools, cacheMinimum, thinking]) => {
  const [line, ...digits] = name.split('-') as [string, ...string[]];
  const version = Number(digits.join('.'));
  const since: Record<string, number> = { xhigh: 4.7, max: 4.6 };
  return {
    id: `claude-${name}`,
    line,
    version,
    prices: { input, output, read },
    computerTools,
    cacheMinimum,
    thinkingTypes: thinking.split(' '),
    efforts: name === 'haiku-4-5' ? [] : EFFORTS.filter((effort) => version >= (since[effort] ?? 0)),
    checksPrefix: version > 5,
    takesForcedTool: version <= 5 || line === 'haiku',
    contextTokens: version >= 4.6 ? 1_000_000 : 200_000,
    maxTokens: version >= 4.6 ? 128_000 : 64_000,
    imageEdge: version >= 4.7 ? 2576 : 1568,
    imageTokens: version >= 4.7 ? 4784 : 1568,
  };
});
export type Model = (typeof MODELS)[number];

/** A `claude-` id that is neither listed nor retired stands for a future model, and acts like the newest. */
export function findModel(id: string, extra: string[]): Model {
  const listed = MODELS.find((model) => model.id === (DATED[id] ?? id));
  if (listed) return listed;
  const future = id.startsWith('claude-') && !/^claude-(3|(opus|sonnet)-4)/.test(id);
  if (future || extra.includes(id)) return { ...MODELS[0]!, id };
  throw new Refusal(`model: ${id}`, { status: 404 });
}

export function describeModel(model: Model, compaction: boolean) {
  const flag = (supported: boolean) => ({ supported });
  const flags = (names: string[], on = names) =>
    Object.fromEntries(names.map((name) => [name, flag(on.includes(name))]));
  const compacts = compaction && model.version >= 4.6;
  return {
    id: model.id,
    type: 'model',
    display_name: `Claude ${model.line[0]!.toUpperCase()}${model.line.slice(1)} ${model.version}`,
    created_at: '2026-01-01T00:00:00Z',
    line: model.line,
    lifecycle: 'active',
    deprecated_at: null,
    retires_at: null,
    max_input_tokens: model.contextTokens,
    max_tokens: model.maxTokens,
    capabilities: {
      ...flags(['image_input', 'pdf_input', 'structured_outputs', 'batch', 'citations']),
      ...flags(['async_tools', 'code_execution', 'server_tools', 'context_management'], []),
      effort: { supported: model.efforts.length > 0, ...flags(EFFORTS, model.efforts) },
      thinking: {
        supported: true,
        types: flags(['adaptive', 'enabled', 'disabled', 'between_tools'], model.thinkingTypes),
      },
      compaction: { supported: compacts, summarize: flag(compacts) },
    },
  };
}
