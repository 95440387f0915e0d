import { shell } from 'electron';
import type { Handlers } from '../../../shared/ipc/call.ts';
import type { connectorCalls } from '../../../shared/ipc/connectors.ts';
import type { PanelContext } from '../context.ts';

export function connectorHandlers({ core, quitting }: PanelContext): Handlers<typeof connectorCalls> {
  const { store, connectors } = core;
  const signIns = new Map<string, AbortController>();
  const any = async (): Promise<string[]> => (await store.listDocuments('connectors')).map(([name]) => name);
  return {
    // Someone who has none never loads their code.
    listConnectorNames: any,
    listConnectors: async () => ((await any()).length > 0 ? (await connectors()).list() : []),
    reviewConnectors: async (given) => (await connectors()).review(given),
    addConnectors: async (given) => (await connectors()).add(given),
    checkConnector: async ({ name }) => void (await (await connectors()).check(name)),
    async removeConnector({ name }) {
      signIns.get(name)?.abort();
      await (await connectors()).remove(name);
    },
    setToolPolicy: async ({ name, tools, policy }) => (await connectors()).setPolicy(name, tools, policy),
    async signInToConnector({ name }) {
      const cancel = new AbortController();
      signIns.get(name)?.abort();
      signIns.set(name, cancel);
      const signal = AbortSignal.any([cancel.signal, quitting]);
      try {
        await (await connectors()).signIn(name, { open: (url) => shell.openExternal(url), signal });
      } catch (error) {
        if (!signal.aborted) throw error;
      }
    },
    cancelSignIn: ({ name }) => signIns.get(name)?.abort(),
    signOutOfConnector: async ({ name }) => (await connectors()).signOut(name),
  };
}
