import { createInterface } from 'node:readline';
import { fileFacts, type SkillReview, type SkillSource, unhidden } from '../../shared/library.ts';
import { problemText } from '../../shared/problem.ts';
import { counted, indent, shorten } from '../../shared/text.ts';
import { SKILL_STATE_LABELS } from '../../shared/wording/labels.ts';
import type { Store } from '../store/store.ts';
import { type Memories, openMemories } from '../tools/memory/memories.ts';
import { type InstalledSkills, openInstalledSkills } from '../tools/skills/installed.ts';
import { EXIT, type JsonFlag, UsageError, withStore } from './command.ts';
import { print, printJson, write } from './output.ts';

function onMemory(done: string, work: (memories: Memories, id: string) => Promise<unknown>) {
  return (id: string): Promise<void> =>
    withStore(async (store) => {
      const memories = openMemories(store);
      const found = (await memories.shown()).find((one) => one.id === id);
      if (!found)
        throw new UsageError(`There is no memory “${id}”.`, 'Run “deskhand memory list” for their ids.');
      await work(memories, id);
      print(`${done}: ${unhidden(found.content)}`);
    });
}

export const acceptMemory = onMemory('Accepted', (memories, id) => memories.accept(id));
export const forgetMemory = onMemory('Forgotten', (memories, id) => memories.forget(id));

export async function listMemories({ json }: JsonFlag): Promise<void> {
  const memories = await withStore((store) => openMemories(store).shown());
  if (json) return memories.forEach(printJson);
  for (const { id, accepted, type, session, content } of memories) {
    print(
      `${id}  ${accepted ? 'Accepted' : 'Waiting '}  ${type.padEnd(10)}  ${session ? `from session ${session}` : 'added by you'}`,
    );
    print(indent(unhidden(content)));
  }
  if (memories.length === 0) print('Nothing is remembered yet.');
  if (memories.some(({ accepted }) => !accepted)) {
    print('\nA waiting memory has no effect until you run “deskhand memory accept ID”.');
  }
}

/** The lines that offer a session's waiting memories once it has ended; none if there are none. */
export async function memoryOffers(store: Store, session: string): Promise<string[]> {
  const waiting = (await openMemories(store).shown(session)).filter(({ accepted }) => !accepted).reverse();
  return waiting.map(
    ({ id, type, content }) =>
      `To keep this ${type} for later tasks, run “deskhand memory accept ${id}”:\n${indent(unhidden(content))}`,
  );
}

/** Every line of a file has a bar before it, so that none can pass for Deskhand's own words. */
function printReview({ name, description, files, cautions }: SkillReview): void {
  print(unhidden(`${name}: ${description}`));
  for (const file of files) {
    print(`\n${unhidden(file.path)} (${fileFacts(file)}${file.change ? ` · ${file.change}` : ''})`);
    print(file.text === null ? '  Not text, so not shown.' : indent(unhidden(file.text), '  │ '));
  }
  print(`\nThat is all of “${unhidden(name)}”: ${counted(files.length, 'file')}.`);
  for (const caution of cautions) print(unhidden(caution));
}

/** A closed standard input says no. */
export async function saysYes(question: string): Promise<boolean> {
  write(`${question} [y/N] `);
  for await (const line of createInterface({ input: process.stdin })) return /^y(es)?$/i.test(line.trim());
  print('\nStandard input is closed, so nobody can say yes.');
  return false;
}

async function reviewAndAsk(installed: InstalledSkills, source: SkillSource): Promise<number> {
  const review = await installed.review(source);
  printReview(review);
  if (review.ready) return EXIT.done;
  if (!(await saysYes(`${'folder' in source ? 'Install it, and let' : 'Let'} Claude follow it?`))) {
    print('Nothing was changed.');
    return EXIT.failed;
  }
  await installed.approve(review);
  print(`“${review.name}” is ready.`);
  return EXIT.done;
}

function onSkill<T>(work: (installed: InstalledSkills, name: string) => Promise<T>) {
  return (name: string): Promise<T> =>
    withStore(async (store) => {
      const installed = openInstalledSkills(store);
      if ((await installed.list()).some((one) => one.name === name)) return work(installed, name);
      throw new UsageError(`There is no skill “${name}”.`, 'Run “deskhand skill list” for their names.');
    });
}

export const installSkill = (folder: string) =>
  withStore((store) => reviewAndAsk(openInstalledSkills(store), { folder }));
export const reviewSkill = onSkill((installed, name) => reviewAndAsk(installed, { name }));
export const removeSkill = onSkill(async (installed, name) => {
  await installed.remove(name);
  print(`Removed “${name}”.`);
});

export async function listSkills({ json }: JsonFlag): Promise<void> {
  const skills = await withStore((store) => openInstalledSkills(store).list());
  if (json) return skills.forEach(printJson);
  for (const { name, state, description, problem } of skills) {
    print(`${unhidden(name)}  ${SKILL_STATE_LABELS[state]}`);
    print(indent(unhidden(problem ? problemText(problem) : shorten(description, 200))));
  }
  if (skills.length === 0) print('No skill is installed. Add one with “deskhand skill install DIR”.');
  if (skills.some(({ state }) => state === 'changed' || state === 'unreviewed')) {
    print('\nClaude gets only those that are ready. Look at another with “deskhand skill review NAME”.');
  }
}
