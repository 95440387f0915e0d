import { z } from 'zod';
import { KeyPlace } from '../secrets.ts';
import { type DisplayInfo, ExistingDisplaySpec } from '../tasks/desktops.ts';
import type { Provider } from '../tasks/providers.ts';
import { type KeyStatus, type ModelChoice, Settings } from '../tasks/settings.ts';
import { takes } from './call.ts';

const ApiKey = z.string().trim().min(1, 'it is empty').max(4000);

export interface AppInfo {
  version: string;
  models: ModelChoice[];
  /** The path of the `deskhand` command. */
  command: string;
  /** Set when DESKHAND_PROVIDER overrides the setting. */
  providerOverride?: Provider;
  /** Set when ANTHROPIC_BASE_URL overrides the setting. */
  baseUrlOverride?: string;
}

export const setupCalls = {
  getAppInfo: takes(z.void()).gives<AppInfo>(),
  getSettings: takes(z.void()).gives<Settings>(),
  changeSettings: takes(Settings.partial()).gives<Settings>(),
  getKeyStatus: takes(z.void()).gives<KeyStatus>(),
  saveKey: takes(z.object({ key: ApiKey, place: KeyPlace })).gives<KeyStatus>(),
  forgetKey: takes(z.void()).gives<KeyStatus>(),
  /** Tries the given key, or else the one in use, against the API. It fails with the cause and the fix. */
  testKey: takes(z.object({ key: ApiKey.optional() })).gives(),
  /** Has the model click a target in a test picture. It fails with why the model cannot drive a screen. */
  tryModel: takes(z.void()).gives<string>(),
  hasPassphrase: takes(z.void()).gives<boolean>(),
  /** Null turns approving from a terminal off. */
  setPassphrase: takes(z.object({ passphrase: z.string().max(1000).nullable() })).gives(),
  listDisplays: takes(z.void()).gives<DisplayInfo[]>(),
  /** For a display that the person typed. */
  inspectDisplay: takes(ExistingDisplaySpec.pick({ display: true, xauthority: true })).gives<DisplayInfo>(),
  /** Shows the system's folder dialog. */
  chooseFolder: takes(z.void()).gives<string | null>(),
  copyText: takes(z.object({ text: z.string() })).gives(),
  openLink: takes(z.object({ url: z.url({ protocol: /^(https?|mailto)$/ }) })).gives(),
};
