import type { Positions, ProviderSettings } from '../../shared/tasks/providers.ts';
import type { ModelChoice } from '../../shared/tasks/settings.ts';
import { Effort } from '../../shared/tasks/tasks.ts';

/** US dollars for a million tokens. A five-minute cache write costs 1.25 times `input`, and an hour's twice. */
interface Prices {
  input: number;
  output: number;
  cacheRead: number;
  /** Every rate is multiplied by `factor` for a prompt of more than `above` tokens. */
  surcharge?: { above: number; factor: number };
}

export interface ImageLimits {
  /** In pixels. */
  longEdge: number;
  /** A picture costs one token for each 28 by 28 pixels begun. */
  tokens: number;
  perRequest: number;
}

export interface ModelInfo {
  id: string;
  name: string;
  listed: boolean;
  prices: Prices;
  computerTool: 'computer_toolset_20260801' | 'computer_20251124' | 'computer_20250124';
  /** Whether it gets a schema for each of Anthropic's built-in tools, in place of the tool's type. */
  plainTools: boolean;
  /** It works for someone else's agent, which gets the desktop's tools and none of the person's own library. */
  outside?: boolean;
  positions: Positions;
  thinking: 'adaptive' | 'budget';
  caches: boolean;
  /** The efforts that it accepts, lowest first. */
  efforts: readonly Effort[];
  images: ImageLimits;
  contextTokens: number;
  maxOutputTokens: number;
  /** The largest request that its host takes. */
  bodyBytes: number;
  /** Whether the API can summarise its conversations on demand. */
  compacts: boolean;
}

type Generation = Omit<ModelInfo, 'id' | 'name' | 'listed' | 'prices'>;

const NEWEST: Generation = {
  computerTool: 'computer_toolset_20260801',
  plainTools: false,
  positions: 'pixels',
  thinking: 'adaptive',
  caches: true,
  efforts: Effort.options,
  // A request with more than 20 pictures has a lower limit on each than the model's own 2,576 pixels.
  images: { longEdge: 2000, tokens: 4784, perRequest: 600 },
  contextTokens: 1_000_000,
  maxOutputTokens: 128_000,
  // The lowest among the API's hosts, any of which may stand behind a gateway.
  bodyBytes: 20_000_000,
  compacts: true,
};
const V4_7: Generation = { ...NEWEST, computerTool: 'computer_20251124' };
const V4_6: Generation = {
  ...V4_7,
  efforts: ['low', 'medium', 'high', 'max'],
  images: { longEdge: 1568, tokens: 1568, perRequest: 600 },
};
const V4_5: Generation = {
  ...V4_6,
  thinking: 'budget',
  efforts: ['low', 'medium', 'high'],
  images: { ...V4_6.images, perRequest: 100 },
  contextTokens: 200_000,
  maxOutputTokens: 64_000,
  compacts: false,
};
const HAIKU_4_5: Generation = { ...V4_5, computerTool: 'computer_20250124', efforts: [] };

const TABLE: [id: string, name: string, Generation, Prices][] = [
  ['claude-sonnet-5-6', 'Sonnet 5.6', NEWEST, { input: 2, output: 10, cacheRead: 0.1 }],
  ['claude-opus-5-6', 'Opus 5.6', NEWEST, { input: 4, output: 20, cacheRead: 0.2 }],
  ['claude-fable-5-2', 'Fable 5.2', NEWEST, { input: 8, output: 40, cacheRead: 0.2 }],
  ['claude-sonnet-5-5', 'Sonnet 5.5', NEWEST, { input: 2, output: 10, cacheRead: 0.1 }],
  ['claude-opus-5-5', 'Opus 5.5', NEWEST, { input: 4, output: 20, cacheRead: 0.2 }],
  [
    'claude-haiku-5-5',
    'Haiku 5.5',
    NEWEST,
    { input: 0.1, output: 0.5, cacheRead: 0.01, surcharge: { above: 100_000, factor: 5 } },
  ],
  ['claude-fable-5-1', 'Fable 5.1', NEWEST, { input: 10, output: 50, cacheRead: 0.25 }],
  ['claude-fable-5', 'Fable 5', NEWEST, { input: 10, output: 50, cacheRead: 1 }],
  ['claude-opus-5', 'Opus 5', NEWEST, { input: 5, output: 25, cacheRead: 0.5 }],
  ['claude-sonnet-5', 'Sonnet 5', NEWEST, { input: 2, output: 10, cacheRead: 0.2 }],
  ['claude-opus-4-8', 'Opus 4.8', NEWEST, { input: 5, output: 25, cacheRead: 0.5 }],
  ['claude-opus-4-7', 'Opus 4.7', V4_7, { input: 5, output: 25, cacheRead: 0.5 }],
  ['claude-opus-4-6', 'Opus 4.6', V4_6, { input: 5, output: 25, cacheRead: 0.5 }],
  ['claude-sonnet-4-6', 'Sonnet 4.6', V4_6, { input: 3, output: 15, cacheRead: 0.3 }],
  ['claude-opus-4-5', 'Opus 4.5', V4_5, { input: 5, output: 25, cacheRead: 0.5 }],
  ['claude-haiku-4-5', 'Haiku 4.5', HAIKU_4_5, { input: 1, output: 5, cacheRead: 0.1 }],
];

const dearest = (rate: 'input' | 'output' | 'cacheRead'): number =>
  Math.max(...TABLE.map(([, , , prices]) => prices[rate]));
const DEAREST: Prices = {
  input: dearest('input'),
  output: dearest('output'),
  cacheRead: dearest('cacheRead'),
};

/** An id as clouds and gateways spell it: after a prefix, with a dot for its last hyphen, before a date or a version. */
const SPELLING =
  /(?:^|[./])(claude-[a-z]+-\d(?:[-.]\d)?)(?:[-@]\d{8})?(?:-v\d+(?::\d+)?|[-@]latest|@default)?$/;

/** One that is not listed gets the newest settings and the dearest prices. */
export function modelInfo(id: string): ModelInfo {
  const plain = SPELLING.exec(id.toLowerCase())?.[1]?.replace('.', '-');
  const row = TABLE.find(([known]) => known === plain);
  const [, name = id, generation = NEWEST, prices = DEAREST] = row ?? [];
  return { id, name, listed: row !== undefined, prices, ...generation };
}

/** A model on a server that speaks the Messages API, as the person has described it. */
export function localModel(id: string, profile: ProviderSettings['local']): ModelInfo {
  const { contextTokens, inputPrice: input, outputPrice: output, positions } = profile;
  const maxOutputTokens = Math.min(32_000, Math.floor(contextTokens / 8));
  return {
    ...NEWEST,
    id,
    name: id,
    listed: true,
    prices: { input, output, cacheRead: input },
    plainTools: true,
    positions,
    caches: false,
    efforts: [],
    images: { longEdge: 1568, tokens: 1568, perRequest: 100 },
    // The reply shares the context.
    contextTokens: contextTokens - maxOutputTokens,
    maxOutputTokens,
    compacts: false,
  };
}

/** Stands for the model behind an MCP client. It gets pictures that any of them can take. */
export const CLIENTS_MODEL: ModelInfo = {
  ...modelInfo('client'),
  plainTools: true,
  images: V4_5.images,
  outside: true,
};

export function modelChoices(): ModelChoice[] {
  return TABLE.map(([id, name, , { input, output }]) => ({
    id,
    name,
    inputPrice: input,
    outputPrice: output,
  }));
}

/** The highest effort that the model accepts and that is no higher than the one wanted. */
export function effortFor(model: ModelInfo, wanted: Effort): Effort | undefined {
  const ceiling = Effort.options.indexOf(wanted);
  return model.efforts.findLast((effort) => Effort.options.indexOf(effort) <= ceiling);
}
