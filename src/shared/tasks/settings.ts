import { z } from 'zod';
import type { KeyPlace } from '../secrets.ts';
import { DEFAULT_DESKTOP_NAME, DisplayName, ToolPlace } from './desktops.ts';
import { BaseUrl, DEFAULT_PROVIDER_SETTINGS, type Provider, ProviderSettings } from './providers.ts';
import { TaskDefaults } from './tasks.ts';

const DEFAULT_MODEL = 'claude-sonnet-5-6';

export const Settings = z.object({
  ...TaskDefaults.shape,
  ...ProviderSettings.shape,
  /** Empty means Anthropic's own API. ANTHROPIC_BASE_URL comes first. */
  baseUrl: BaseUrl,
  /** The last address that the person entered was refused. Until they settle that, the key is sent nowhere. */
  baseUrlRefused: z.boolean(),
  /** A shell command that hears when a task waits or ends. */
  eventCommand: z.string().trim().max(2000),
  theme: z.enum(['system', 'light', 'dark']),
  /** How many tasks may run at once, each on a desktop of its own. */
  parallel: z.int().min(1).max(16),
  toolPlaces: z.record(DisplayName, ToolPlace),
  /** Unpinned sessions are deleted after this many idle days. Null keeps them all. */
  retentionDays: z.int().min(1).max(36_500).nullable(),
  /** Whether the person has been through the first run. */
  welcomed: z.boolean(),
});
export type Settings = z.infer<typeof Settings>;

export const DEFAULT_SETTINGS: Settings = {
  desktop: { type: 'private', name: DEFAULT_DESKTOP_NAME, network: { mode: 'on' }, sandbox: true },
  approval: { mode: 'risky', kinds: {} },
  reviewer: true,
  model: DEFAULT_MODEL,
  effort: 'medium',
  maxSteps: 500,
  maxCost: 5,
  toolsOff: [],
  capture: 'auto',
  input: 'auto',
  ...DEFAULT_PROVIDER_SETTINGS,
  baseUrl: '',
  baseUrlRefused: false,
  eventCommand: '',
  theme: 'system',
  parallel: 3,
  toolPlaces: {},
  retentionDays: null,
  welcomed: false,
};

export interface KeyStatus {
  provider: Provider;
  /** Where its key comes from; null when it needs one and there is none. */
  source: KeyPlace | 'environment' | 'unneeded' | null;
  /** The variable that holds it, when it comes from the environment. */
  variable?: string;
  keyringAvailable: boolean;
}

export interface ModelChoice {
  id: string;
  name: string;
  /** US dollars for a million tokens. */
  inputPrice: number;
  outputPrice: number;
}
