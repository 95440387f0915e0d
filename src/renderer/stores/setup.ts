import { create } from 'zustand';
import type { AppInfo } from '../../shared/ipc/setup.ts';
import { type Problem, problemOf } from '../../shared/problem.ts';
import type { Provider } from '../../shared/tasks/providers.ts';
import { DEFAULT_SETTINGS, type KeyStatus, type Settings } from '../../shared/tasks/settings.ts';
import { api } from '../bridge.ts';
import { attempt } from './messages.ts';

interface Setup {
  loaded: boolean;
  problem?: Problem;
  info: AppInfo;
  settings: Settings;
  /** Unset until the keyring has answered, which the window does not wait for. */
  key?: KeyStatus;
  /** How many changes this page has saved. */
  saves: number;
}

export const useSetup = create<Setup>(() => ({
  loaded: false,
  info: { version: '', models: [], command: 'deskhand' },
  settings: DEFAULT_SETTINGS,
  saves: 0,
}));

export const useProvider = (): Provider =>
  useSetup(({ info, settings }) => info.providerOverride ?? settings.provider);

const loadKey = (): void => void attempt(api.getKeyStatus().then((key) => useSetup.setState({ key })));

export async function loadSetup(): Promise<void> {
  loadKey();
  try {
    const [info, settings] = await Promise.all([api.getAppInfo(), api.getSettings()]);
    useSetup.setState({ loaded: true, problem: undefined, info, settings });
  } catch (error) {
    useSetup.setState({ problem: problemOf(error) });
  }
}

/** Shows the change at once, so that a quick second one builds on it, and takes it back if it is refused. */
export async function changeSettings(change: Partial<Settings>): Promise<boolean> {
  useSetup.setState(({ settings }) => ({ settings: { ...settings, ...change } }));
  const saved = await attempt(api.changeSettings(change));
  if (saved) useSetup.setState(({ saves }) => ({ saves: saves + 1 }));
  else await loadSetup();
  if (change.provider) loadKey();
  return saved;
}
