import type { Handlers } from '../../../shared/ipc/call.ts';
import type { libraryCalls } from '../../../shared/ipc/library.ts';
import { openMemories } from '../../tools/memory/memories.ts';
import { openInstalledSkills } from '../../tools/skills/installed.ts';
import type { PanelContext } from '../context.ts';

export function libraryHandlers({ core: { store, secrets } }: PanelContext): Handlers<typeof libraryCalls> {
  const memories = openMemories(store);
  const installed = openInstalledSkills(store);
  return {
    listMemories: ({ session }) => memories.shown(session),
    addMemory: async ({ content, type }) =>
      memories.add({ content: (await secrets.load()).redact(content), type }),
    acceptMemory: ({ id }) => memories.accept(id),
    editMemory: async ({ id, content, type }) =>
      memories.edit(id, { content: (await secrets.load()).redact(content), type }),
    forgetMemory: async ({ id }) => void (await memories.forget(id)),

    listSkills: installed.list,
    reviewSkill: installed.review,
    approveSkill: installed.approve,
    removeSkill: ({ name }) => installed.remove(name),
  };
}
