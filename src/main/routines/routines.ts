import { randomBytes } from 'node:crypto';
import { mkdir, mkdtemp, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { z } from 'zod';
import sampleFile from '../../../assets/routines/sample.routine.json' with { type: 'json' };
import { Failure, messageOf, parseOrFail } from '../../shared/problem.ts';
import { checkRoutine } from '../../shared/routines/checking.ts';
import { connectorsOf } from '../../shared/routines/connector-steps.ts';
import {
  isAct,
  type Routine,
  RoutineDraft,
  RoutineFile,
  SAMPLE_ID,
  SavedRoutine,
} from '../../shared/routines/routines.ts';
import { fillSlots, mapTexts } from '../../shared/routines/texts.ts';
import { MAX_TASK_LENGTH, type TaskOptions } from '../../shared/tasks/tasks.ts';
import { counted } from '../../shared/text.ts';
import { forgetVerdicts, keepVerdicts } from '../approval/review/recorded.ts';
import type { ModelClient } from '../model/client.ts';
import { comesFromTask } from '../programs/lineage.ts';
import type { Secrets } from '../secrets/secrets.ts';
import { readable, type Store } from '../store/store.ts';
import type { Paths } from '../util/paths.ts';
import { Approvals } from './approvals/approvals.ts';
import { RECORDED } from './approvals/book.ts';
import { picturesOf, readRoutineFile, routineFileText } from './file.ts';
import { forgetChoices, noteChoices } from './last-choices.ts';
import { rowsCollection } from './row-records.ts';
import { completeValues, namesSecret } from './values.ts';

export interface ReplayChoices {
  /** The desktop, approval settings and limits. They are always the person's, never the routine's. */
  options: TaskOptions;
  /** True by default, but for the sample. */
  useModel?: boolean;
  waitSeconds?: number;
  /** The key of the batch that it is a row of. */
  batch?: string;
  /** A task set it off, although not from one of its own programs. */
  byTask?: boolean;
}

/** A routine is named by its id or its name. Every fault is a Failure. */
export interface Routines {
  approvals: Approvals;
  /** By name. The sample is not among them. */
  list(): Promise<SavedRoutine[]>;
  get(name: string): Promise<SavedRoutine>;
  sample(): SavedRoutine;
  /** From a finished session. */
  draftFrom(session: string): Promise<RoutineDraft>;
  /** Has a model work out that draft's values, results, checks and outputs. With none, it comes back as it was. */
  refine(draft: RoutineDraft): Promise<RoutineDraft>;
  /** Once Claude has finished a replay that it took over: the routine with Claude's steps in place of the rest. */
  updateFrom(session: string): Promise<RoutineDraft | undefined>;
  /** It stores nothing: the steps are to be reviewed, and then saved. */
  importFile(path: string): Promise<RoutineDraft>;
  /** Refuses a draft that has flags left, or the name of another routine. */
  save(draft: RoutineDraft): Promise<SavedRoutine>;
  remove(name: string): Promise<void>;
  /** Whole screenshots can show anything, so they are left out unless `screens` asks for them. */
  exportFile(name: string, path: string, choices?: { screens?: boolean }): Promise<void>;
  /** What to queue. It refuses missing and unknown values, and any that a step could not take. */
  taskFor(
    name: string,
    values: Record<string, string>,
    choices: ReplayChoices,
  ): Promise<{ text: string; options: TaskOptions }>;
  /** A saved routine's pictures by hash. They outlive the session that it came from. */
  pictures(id: string): Promise<Map<string, Uint8Array>>;
}

const folded = (name: string): string => name.trim().normalize('NFC').toLowerCase();
const pictureCollection = (id: string): string => `routine-pictures/${id}`;

export function openRoutines(
  paths: Paths,
  store: Store,
  secrets: Secrets,
  openClient: () => Promise<ModelClient>,
): Routines {
  const saved = store.documents('routines', SavedRoutine);
  /** The pictures that were cut or imported for drafts, until those are saved. */
  const drafted = new Map<string, Uint8Array>();

  const sample = (): SavedRoutine => ({
    ...checkRoutine(RoutineFile.parse(sampleFile)),
    id: SAMPLE_ID,
    savedAt: 0,
  });
  const list = async () => (await saved.list()).sort((a, b) => a.name.localeCompare(b.name));

  async function find(name: string): Promise<SavedRoutine | undefined> {
    const all = [...(await saved.list()), sample()];
    return all.find(({ id }) => id === name) ?? all.find((each) => folded(each.name) === folded(name));
  }

  async function get(name: string): Promise<SavedRoutine> {
    const routine = await find(name);
    if (routine) return routine;
    throw new Failure(`There is no routine “${name}”.`, 'Look in Routines, or run “deskhand routine list”.');
  }

  const approvals = new Approvals({ paths, store, secrets, get });

  async function pictures(id: string): Promise<Map<string, Uint8Array>> {
    const entries = await readable(store, pictureCollection(id), () => z.string());
    return new Map(entries.map(([hash, data]) => [hash, Buffer.from(data, 'base64')]));
  }

  /** A secret may have been stored since the recording, or written into a draft by hand. */
  async function withoutSecrets(routine: Routine): Promise<Routine> {
    const { redact } = await secrets.load();
    const clean = (text?: string) => (text !== undefined && redact(text) === text ? text : undefined);
    const values = routine.values.map((value) => ({
      ...value,
      default: clean(value.default),
      example: clean(value.example),
      about: clean(value.about),
      choices: value.choices?.filter(clean),
    }));
    const steps = routine.steps.map((step) => ({
      ...mapTexts(step, (text) => redact(text)),
      ...(step.type === 'read' && { example: clean(step.example) }),
      ...(step.optional && { optional: redact(step.optional).slice(0, 200) }),
    }));
    const outputs = routine.outputs?.map(({ name, text }) => ({ name, text: redact(text) }));
    const [name, goal] = [redact(routine.name), redact(routine.goal)];
    return checkRoutine({ ...routine, name, goal, values, steps, outputs });
  }

  async function save(given: RoutineDraft): Promise<SavedRoutine> {
    const draft = parseOrFail(RoutineDraft, given, 'The routine');
    if (draft.flags.length > 0) {
      throw new Failure(
        `The routine still has ${counted(draft.flags.length, 'flagged value or choice', 'flagged values or choices')}.`,
        'Decide what each is to be.',
      );
    }
    const routine = await withoutSecrets(draft);
    const id =
      draft.replaces && draft.replaces !== SAMPLE_ID ? draft.replaces : randomBytes(6).toString('hex');
    const namesake = await find(routine.name);
    if (namesake && namesake.id !== id) {
      throw new Failure(`There is a routine named “${namesake.name}” already.`, 'Choose another name.');
    }
    const before = await pictures(id);
    const kept = new Map<string, string>();
    for (const { hash } of picturesOf(routine.steps, true)) {
      const bytes = before.get(hash) ?? drafted.get(hash) ?? (await store.blobs.get(hash));
      if (bytes) kept.set(hash, Buffer.from(bytes).toString('base64'));
    }
    if (picturesOf(routine.steps, false).some(({ hash }) => !kept.has(hash))) {
      throw new Failure('The pictures of this draft are no longer at hand.', 'Make or import it again.');
    }
    const steps = routine.steps.map((step) =>
      kept.has(step.screen?.picture.hash ?? '') ? step : { ...step, screen: undefined },
    );
    const result = { ...routine, steps, id, savedAt: Date.now() };
    await store.putDocuments(pictureCollection(id), [...kept]);
    const recorded = draft.session && (await store.summary(draft.session).catch(() => undefined));
    if (recorded) await noteChoices(store, { routine: id, options: recorded.options, useModel: true });
    if (recorded) {
      const events = await store.events(recorded.id);
      await keepVerdicts(store, id, events);
      await (await import('./approvals/recorded.ts')).keepRecorded(store, id, events);
    }
    await approvals.book.remove((approval) => approval.routine === id);
    await saved.put(id, result);
    for (const hash of before.keys())
      if (!kept.has(hash)) await store.deleteDocument(pictureCollection(id), hash);
    return result;
  }

  /** In a task's own folder nothing is at stake, so nothing would ask. The sample finds a draft that counts as the person's. */
  async function sampleFolder(): Promise<string> {
    await mkdir(paths.work, { recursive: true });
    const folder = await mkdtemp(join(paths.work, 'sample-'));
    await writeFile(join(folder, 'draft.csv'), 'Train,42.50\nLunch,11.20\n');
    return folder;
  }

  /** Loaded on first use, to keep the window's start quick. */
  const recording = () => import('./recording.ts');

  return {
    approvals,
    list,
    get,
    sample,
    save,
    pictures,
    draftFrom: async (session) => ({
      ...(await (await recording()).draftFrom(store, session, { drafted, pictures })),
      session,
    }),

    async refine(draft) {
      const client = await openClient().catch(() => undefined);
      if (!client || !draft.session) return draft;
      const [{ draftWithModel }, { redact }] = await Promise.all([
        import('./drafting/drafter.ts'),
        secrets.load(),
      ]);
      return draftWithModel({ store, client, redact }, draft, draft.session);
    },

    async updateFrom(session) {
      const { status, options } = await store.summary(session);
      const handovers = await store.events(session, { types: ['routine_handover', 'routine_mismatch'] });
      const tookOver = handovers.some((event) => event.type === 'routine_handover' && event.scope === 'rest');
      const differed = handovers.some(({ type }) => type === 'routine_mismatch');
      const routine = (await saved.list()).find(({ id }) => id === options.routine?.id);
      if (status !== 'done' || !tookOver || !differed || !routine) return undefined;
      // One that has been saved since then has been updated already, or changed in some other way.
      if (routine.savedAt > (handovers.at(-1)?.at ?? 0)) return undefined;
      const draft = await (await recording()).draftFrom(store, session, { drafted, pictures });
      return { ...draft, name: routine.name, origin: 'update', replaces: routine.id };
    },

    async importFile(path) {
      const file = await readRoutineFile(path);
      for (const { hash } of picturesOf(file.steps, true))
        drafted.set(hash, Buffer.from(file.pictures[hash] ?? '', 'base64'));
      return { ...checkRoutine(file), flags: [], notes: [], origin: 'import' };
    },

    async remove(name) {
      const { id } = await get(name);
      if (id === SAMPLE_ID) throw new Failure('The sample comes with Deskhand, and cannot be removed.');
      await saved.delete(id);
      await forgetChoices(store, id);
      await forgetVerdicts(store, id);
      await approvals.book.remove((approval) => approval.routine === id);
      await store.deleteDocument(RECORDED, id);
      await store.deleteCollection(rowsCollection(id));
      await store.deleteCollection(pictureCollection(id));
    },

    async exportFile(name, path, { screens = false } = {}) {
      const found = await get(name);
      const steps = screens ? found.steps : found.steps.map((step) => ({ ...step, screen: undefined }));
      const routine = await withoutSecrets({ ...found, steps });
      const all = await pictures(found.id);
      const used = picturesOf(steps, true).map(({ hash }) => [
        hash,
        Buffer.from(all.get(hash) ?? []).toString('base64'),
      ]);
      await writeFile(path, routineFileText(routine, Object.fromEntries(used)), { mode: 0o600 }).catch(
        (error) => {
          throw new Failure(
            `${path} could not be written (${messageOf(error).split(',')[0]}).`,
            'Choose another place.',
          );
        },
      );
    },

    async taskFor(name, given, { options, useModel, batch, byTask, waitSeconds }) {
      const routine = await get(name);
      // It types into whichever xterm has the focus, which on a display could be the person's own.
      if (routine.id === SAMPLE_ID && options.desktop.type !== 'private')
        throw new Failure('The sample runs only on a private desktop.', 'Choose one.');
      // They bring the shell's parser, which would slow the window's start.
      const [{ callFor }, { Slots }, { attachFiles, fileNames, withAttached }] = await Promise.all([
        import('./calls.ts'),
        import('./slots.ts'),
        import('./file-values.ts'),
      ]);
      const values = completeValues(routine, withAttached(routine, given, options.files));
      const files = await attachFiles(paths, routine, values, options.files);
      // A task's options are stored as they are.
      const { redact } = await secrets.load();
      for (const [key, value] of Object.entries(values)) if (redact(value) !== value) throw namesSecret(key);
      // A value that a step cannot take is refused while it can still be changed. The folders are not known yet.
      const named = fileNames(routine, values);
      const slots = new Slots(named, { workFolder: '/work', home: '/home' });
      for (const [index, step] of routine.steps.entries())
        if (isAct(step)) callFor(step, slots, routine.steps.slice(0, index));
      const goal = fillSlots(routine.goal, (kind, key) => (kind === 'value' ? named[key] : undefined));
      const connectors = [...new Set([...(options.connectors ?? []), ...connectorsOf(routine)])];
      const origin = { batch, byTask: byTask || comesFromTask() || undefined };
      const run = { id: routine.id, name: routine.name, values, ...origin, waitSeconds };
      const workFolder = options.workFolder ?? (routine.id === SAMPLE_ID ? await sampleFolder() : undefined);
      return {
        text: `Routine: ${routine.name}\n${goal}`.slice(0, MAX_TASK_LENGTH).toWellFormed(),
        options: {
          ...options,
          workFolder,
          files,
          connectors: connectors.length > 0 ? connectors : undefined,
          routine: { ...run, useModel: useModel ?? routine.id !== SAMPLE_ID },
        },
      };
    },
  };
}
