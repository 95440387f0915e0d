import { type DragEvent, useState } from 'react';
import type { GivenFile } from '../../shared/ipc/desktops.ts';
import { api } from '../bridge.ts';
import { setUnsent } from '../stores/drafts.ts';
import { announce, attempt } from '../stores/messages.ts';
import { pathsOf } from '../task-form/task-files.tsx';

function sentencesFor(given: GivenFile[]): string {
  const list = (files: GivenFile[]) =>
    new Intl.ListFormat('en-GB').format(files.map(({ name }) => `“${name}”`));
  const added = given.filter(({ copied, earlier }) => copied && !earlier);
  const there = given.filter(({ copied }) => !copied);
  return [
    added.length > 0 && `I have put ${list(added)} in the work folder.`,
    ...given.map(
      ({ name, earlier }) => earlier && `I have replaced “${name}”; the earlier copy is now “${earlier}”.`,
    ),
    there.length > 0 && `The work folder already has ${list(there)}.`,
  ]
    .filter(Boolean)
    .join(' ');
}

/** Files dropped on a session go into its work folder, and a message that says so is left for the person to finish. */
export function useFileDrop(session: string) {
  const [dropping, setDropping] = useState(false);

  async function add(files: string[]): Promise<void> {
    const given = await api.addWorkFiles({ session, files });
    const sentence = sentencesFor(given);
    setUnsent(session, (text) => `${[text.trim(), sentence].filter(Boolean).join('\n')} `);
    const done = given.some(({ copied }) => copied)
      ? 'Copied into the work folder.'
      : 'Nothing new was copied.';
    announce(`${done} Finish the message, and send it.`);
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
