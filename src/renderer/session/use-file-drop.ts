import { type DragEvent, useState } from 'react';
import { api } from '../bridge.ts';
import { pathsOf } from '../new-task/task-files.tsx';
import { getDraft, setDraft } from '../stores/drafts.ts';
import { announce, attempt } from '../stores/messages.ts';
import { tellKey } from './tell-box.tsx';

/** Files dropped on a session go into its work folder, and a message that says so is left for the person to finish. */
export function useFileDrop(session: string) {
  const [dropping, setDropping] = useState(false);

  async function add(files: string[]): Promise<void> {
    const names = (await api.addWorkFiles({ session, files })).map((name) => `“${name}”`);
    const sentence = `I have put ${new Intl.ListFormat('en-GB').format(names)} in the work folder.`;
    const key = tellKey(session);
    setDraft(key, `${[getDraft<string>(key)?.trim(), sentence].filter(Boolean).join('\n')} `);
    announce('Copied into the work folder. Send the message to tell Claude.');
  }

  return {
    'data-dropping': dropping || undefined,
    onDragOver: ({ dataTransfer }: DragEvent) => setDropping(dataTransfer.types.includes('Files')),
    onDragLeave: () => setDropping(false),
    onDrop({ dataTransfer }: DragEvent) {
      setDropping(false);
      const files = pathsOf(dataTransfer.files);
      if (files.length > 0) void attempt(add(files));
    },
  };
}
