import { dirname, join } from 'node:path';
import { app, clipboard, dialog, nativeTheme, shell } from 'electron';
import type { Handlers } from '../../../shared/ipc/call.ts';
import type { setupCalls } from '../../../shared/ipc/setup.ts';
import type { DisplayInfo } from '../../../shared/tasks/desktops.ts';
import { Provider } from '../../../shared/tasks/providers.ts';
import { modelChoices } from '../../model/models.ts';
import { type InspectedDisplay, inspectDisplay, listDisplays } from '../../screen/displays.ts';
import { openPassphrase } from '../../secrets/passphrase.ts';
import { changeSettings, readSettings } from '../../store/settings.ts';
import type { PanelContext } from '../context.ts';

export function setupHandlers({ core, queue, pictures, window }: PanelContext): Handlers<typeof setupCalls> {
  const { store, apiKey } = core;
  const shown = (found: InspectedDisplay): DisplayInfo => ({
    ...found,
    preview: pictures.lend(found.preview),
  });

  /** Waiting tasks may depend on what has just changed. */
  async function thenRefresh<T>(changing: Promise<T>): Promise<T> {
    const result = await changing;
    await queue.refresh();
    return result;
  }

  return {
    getAppInfo: () => ({
      version: app.getVersion(),
      models: modelChoices(),
      command:
        process.env.APPIMAGE ??
        (app.isPackaged
          ? join(dirname(process.execPath), 'deskhand')
          : join(app.getAppPath(), 'bin/deskhand')),
      providerOverride: Provider.safeParse(process.env.DESKHAND_PROVIDER?.trim().toLowerCase()).data,
      baseUrlOverride: process.env.ANTHROPIC_BASE_URL?.trim() || undefined,
    }),
    getSettings: () => readSettings(store),
    async changeSettings(change) {
      const settings = await thenRefresh(changeSettings(store, change));
      nativeTheme.themeSource = settings.theme;
      return settings;
    },
    getKeyStatus: () => apiKey.status(),
    saveKey: ({ key, place }) => thenRefresh(apiKey.save(key, place)),
    forgetKey: () => thenRefresh(apiKey.forget()),
    testKey: async ({ key }) => (await core.openClient(key)).test((await readSettings(store)).model),
    async tryModel() {
      const { checkAim } = await import('../../checks/aim.ts');
      return checkAim(await core.openClient(), (await readSettings(store)).model);
    },
    hasPassphrase: () => openPassphrase(core.paths.data).isSet(),
    setPassphrase: ({ passphrase }) => openPassphrase(core.paths.data).set(passphrase),
    listDisplays: async () => (await listDisplays()).map(shown),
    inspectDisplay: async (address) => shown(await inspectDisplay(address)),
    async chooseFolder() {
      const { filePaths } = await dialog.showOpenDialog(window, {
        properties: ['openDirectory', 'createDirectory'],
      });
      return filePaths[0] ?? null;
    },
    copyText: ({ text }) => clipboard.writeText(text),
    openLink: ({ url }) => shell.openExternal(url),
  };
}
