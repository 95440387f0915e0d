import { z } from 'zod';

export const Provider = z.enum(['anthropic', 'bedrock', 'vertex', 'foundry', 'local']);
export type Provider = z.infer<typeof Provider>;

export const PROVIDER_NAMES: Record<Provider, string> = {
  anthropic: 'Anthropic',
  bedrock: 'Amazon Bedrock',
  vertex: 'Google Vertex AI',
  foundry: 'Microsoft Foundry',
  local: 'A local or other model',
};

/** Where each provider's key may come from, in order. They go before a saved key. */
export const KEY_VARIABLES: Record<Provider, readonly [string, ...string[]]> = {
  anthropic: ['ANTHROPIC_API_KEY', 'ANTHROPIC_AUTH_TOKEN'],
  bedrock: ['AWS_BEARER_TOKEN_BEDROCK'],
  vertex: ['CLOUDSDK_AUTH_ACCESS_TOKEN'],
  foundry: ['ANTHROPIC_FOUNDRY_API_KEY'],
  local: ['DESKHAND_LOCAL_KEY'],
};

/** The others can use the system's sign-in, or need none. */
export const needsKey = (provider: Provider): boolean => provider === 'anthropic' || provider === 'foundry';

export const BaseUrl = z
  .string()
  .trim()
  .refine(
    (url) => url === '' || (/^https?:\/\//i.test(url) && URL.canParse(url)),
    'expected an address that starts with https:// or http://',
  );

/** It becomes part of a host's name, so it must not be able to name another host. */
export const HostLabel = z
  .string()
  .trim()
  .regex(/^[a-z0-9-]{0,63}$/i, 'expected letters, digits and hyphens only');

const Name = z.string().trim().max(200);
const Price = z.number().min(0).max(10_000);

/** How a model gives a place on the screen. With `pixels-28`, its pictures have sides that are multiples of 28. */
export const Positions = z.enum(['pixels', 'pixels-28', 'thousandths']);
export type Positions = z.infer<typeof Positions>;

export const POSITION_LABELS: Record<Positions, string> = {
  pixels: 'Pixels',
  'pixels-28': 'Pixels, in steps of 28',
  thousandths: 'Thousandths',
};

export const ProviderSettings = z.object({
  /** DESKHAND_PROVIDER comes first. */
  provider: Provider,
  bedrock: z.object({ region: HostLabel }),
  vertex: z.object({ project: Name, region: HostLabel }),
  /** `deployments` has the name of each model's deployment, where that is not the model's id. */
  foundry: z.object({ resource: HostLabel, deployments: z.record(z.string(), Name) }),
  local: z.object({
    baseUrl: BaseUrl,
    model: Name,
    contextTokens: z.int().min(16_000).max(10_000_000),
    /** US dollars for a million tokens. */
    inputPrice: Price,
    outputPrice: Price,
    positions: Positions,
    /** The model that reviews. With none, what is unknown asks. */
    reviewer: Name,
  }),
});
export type ProviderSettings = z.infer<typeof ProviderSettings>;

export const DEFAULT_PROVIDER_SETTINGS: ProviderSettings = {
  provider: 'anthropic',
  bedrock: { region: '' },
  vertex: { project: '', region: '' },
  foundry: { resource: '', deployments: {} },
  local: {
    baseUrl: '',
    model: '',
    contextTokens: 32_768,
    inputPrice: 0,
    outputPrice: 0,
    positions: 'pixels',
    reviewer: '',
  },
};

export const REVIEWER_MODEL = 'claude-haiku-5-5';
