import { contextBridge, ipcRenderer, webUtils } from 'electron';
import { CALL_CHANNEL, topicChannel } from '../shared/ipc/channels.ts';
import type { Bridge } from '../shared/ipc/contract.ts';

const bridge: Bridge = {
  call: (name, input) => ipcRenderer.invoke(CALL_CHANNEL, name, input),
  listen(topic, listener) {
    const forward = (_event: unknown, payload: Parameters<typeof listener>[0]): void => listener(payload);
    ipcRenderer.on(topicChannel(topic), forward);
    return () => void ipcRenderer.off(topicChannel(topic), forward);
  },
  pathOf: (file) => webUtils.getPathForFile(file as Parameters<typeof webUtils.getPathForFile>[0]),
};

contextBridge.exposeInMainWorld('deskhand', bridge);
