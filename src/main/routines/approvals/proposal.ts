import { randomBytes, randomUUID } from 'node:crypto';
import { Failure } from '../../../shared/problem.ts';
import type { CardAnswer, CardValue, RoutineCard } from '../../../shared/routines/approvals.ts';
import { SAMPLE_ID, type SavedRoutine, takesFiles } from '../../../shared/routines/routines.ts';
import type { TaskOptions } from '../../../shared/tasks/tasks.ts';
import { shorten } from '../../../shared/text.ts';
import type { Secrets } from '../../secrets/secrets.ts';
import type { Store } from '../../store/store.ts';
import type { Paths } from '../../util/paths.ts';
import { attachFiles, withAttached } from '../file-values.ts';
import { completeValues, namesSecret } from '../values.ts';
import { before, inWords, merged, ofType } from './allowances.ts';
import { Binder, type Given, routineHash, samePlace } from './binding.ts';
import { ApprovalBook } from './book.ts';
import { findApproval, outsider } from './finding.ts';
import { foresee } from './foresight.ts';
import { placeWords } from './listing.ts';
import { locksOf, namesRecipient } from './locks.ts';
import { recordedOf } from './recorded.ts';
import { type Allowance, Place } from './stored.ts';
import { toolsOf } from './tools.ts';

const MOST_ROWS_SHOWN = 1000;
const LONGEST_CELL = 500;

export interface Question {
  routine: string;
  /** Each as `taskFor` gets it. */
  rows: readonly Record<string, string>[];
  options: TaskOptions;
  /** Without it, the card is for a lasting approval. `key` is the same when a batch goes on after a crash. */
  batch?: { key: string; name: string };
  /** Values that are to vary. One that the rows leave out is not known yet. */
  vary?: readonly string[];
  /** Shows the card although a lasting approval holds already. */
  again?: boolean;
}

export interface Proposal {
  card: RoutineCard;
  accept(answer: Omit<CardAnswer, 'card'>): Promise<void>;
}

interface Parts {
  paths: Paths;
  store: Store;
  secrets: Secrets;
  book: ApprovalBook;
}

/** What each run would be given. A value that is not known yet gets a stand-in, and `open` names those. */
async function givenBy(
  { paths, secrets }: Parts,
  routine: SavedRoutine,
  { rows, options, vary = [] }: Question,
) {
  const { redact } = await secrets.load();
  const all: Given[] = [];
  const open = new Set<string>();
  for (const row of rows) {
    const set = withAttached(routine, row, options.files);
    const unset = routine.values.filter(({ name }) => vary.includes(name) && !Object.hasOwn(set, name));
    const standIns = unset.map(({ name, choices, example, default: usual }) => {
      open.add(name);
      return [name, usual ?? choices?.[0] ?? example ?? name];
    });
    const values = completeValues(routine, { ...set, ...Object.fromEntries(standIns) });
    for (const [name, text] of Object.entries(values)) if (redact(text) !== text) throw namesSecret(name);
    const known = { ...routine, values: routine.values.filter((value) => !unset.includes(value)) };
    all.push({ values, files: (await attachFiles(paths, known, values, options.files)) ?? [] });
  }
  return { rows: all, open };
}

function valuesOf(routine: SavedRoutine, rows: Given[], locks: Map<string, string>, open: Set<string>) {
  return routine.values.map((value): CardValue => {
    const { name } = value;
    const texts = [...new Set(rows.map(({ values }) => values[name] ?? ''))];
    const isRecipient = !takesFiles(value) && texts.some(namesRecipient);
    const locked =
      locks.get(`value:${name}`) ?? (isRecipient ? 'names a recipient or an address' : undefined);
    const text = texts.length === 1 && !open.has(name) ? texts[0] : undefined;
    return { name, text, isFile: takesFiles(value), locked, varies: text === undefined };
  });
}

function whyNotForGood(values: CardValue[], locks: Map<string, string>): string | undefined {
  const stuck = values.find(({ varies, locked }) => locked && varies);
  if (stuck) return `‹${stuck.name}› would vary, and it ${stuck.locked}.`;
  const [slot, reason] = [...locks].find(([each]) => each.startsWith('result:')) ?? [];
  return slot && `‹${slot.slice('result:'.length)}› is read as the routine runs, and it ${reason}.`;
}

/** The values that stay as the card shows them. */
function fixedAmong(values: CardValue[], vary: readonly string[]): { name: string; text: string }[] {
  const unknown = vary.find((name) => !values.some((value) => value.name === name));
  if (unknown !== undefined)
    throw new Failure(`The routine has no value named “${shorten(unknown, 40)}”.`, 'Name one of its values.');
  return values.flatMap(({ name, text, locked }) => {
    if (text !== undefined && !vary.includes(name)) return { name, text };
    if (!locked) return [];
    throw new Failure(
      `‹${name}› may not vary under a lasting approval: it ${locked}.`,
      'Approve each one that you need, or approve a batch.',
    );
  });
}

function tableOf({ values }: SavedRoutine, rows: Given[]) {
  const columns = values.map(({ name }) => name);
  const cells = (row: Given): string[] =>
    columns.map((name) => shorten(row.values[name] ?? '', LONGEST_CELL));
  return { count: rows.length, columns, rows: rows.slice(0, MOST_ROWS_SHOWN).map(cells) };
}

export async function propose(
  parts: Parts,
  routine: SavedRoutine,
  question: Question,
): Promise<Proposal | undefined> {
  const { book, store, secrets } = parts;
  const { options, batch, vary = [] } = question;
  if (options.approval.mode !== 'risky') return undefined;
  const { rows, open } = await givenBy(parts, routine, question);
  const [first] = rows;
  if (!first) return undefined;
  const binder = new Binder(routine);
  const runs = { id: routine.id, routine, rows, options, batch: batch?.key };
  const { approval: held } = question.again ? {} : await findApproval(book, binder, runs);
  if (held?.type === 'batch') return undefined;
  const fixesOpen = held?.fixed.some(({ name }) => vary.includes(name));
  if (held && !fixesOpen && (held.until === undefined || !batch)) return undefined;

  const place = Place.parse(options);
  const handover = routine.steps.findIndex(({ type }) => type === 'ask');
  const texts = rows.map(({ values }) => values);
  const foreseen = await foresee(routine, texts, place, (await secrets.load()).infos);
  const recorded = await recordedOf(store, routine, place);
  const tools = await toolsOf(store, routine);
  const allows = before(merged([...foreseen, ...recorded, ...tools]), handover < 0 ? undefined : handover);
  const hashes: string[] = [];
  for (const row of rows) hashes.push(await binder.row(row));
  const terms = { routine: routine.id, hash: routineHash(routine), place };
  async function keepBatch(allowed: Allowance[]): Promise<void> {
    if (!batch) throw new Failure('This card is not about a batch.');
    const own = { id: ApprovalBook.idOfBatch(batch.key), name: batch.name, rows: rows.length };
    await book.put({ type: 'batch', ...terms, ...own, allows: allowed, createdAt: Date.now() }, hashes);
  }
  if (allows.length === 0) {
    // It allows nothing, but gives a card in one of the rows something to add to.
    if (batch) await keepBatch([]);
    return undefined;
  }

  const until = ofType(allows, 'step').find(({ risks }) => risks.includes('pays'))?.index;
  const lasting = before(allows, until);
  const locks = locksOf(routine, lasting);
  const values = valuesOf(routine, rows, locks, open).map((value) => ({
    ...value,
    varies: value.varies || vary.includes(value.name),
  }));
  const other = outsider(options);
  const notForGood =
    (other && `Only you can give a lasting approval, and ${other} set this off.`) ??
    (routine.id === SAMPLE_ID ? 'The sample is there to show a card.' : whyNotForGood(values, locks));
  const notes = [
    handover >= 0 && `Step ${handover + 1} asks Claude, so from there on it asks as usual.`,
    until !== undefined &&
      `Step ${until + 1} pays, which is never approved for good. ${batch ? 'After this batch, it' : 'It'} asks as usual from that step on.`,
  ];
  return {
    card: {
      ...{ id: randomUUID(), name: routine.name, place: placeWords(place), values, notForGood },
      ...inWords(routine, batch ? allows : lasting),
      batch: batch && { name: batch.name, ...tableOf(routine, rows) },
      notes: notes.filter((note) => note !== false),
    },
    async accept({ scope, vary: chosen = values.flatMap(({ name, varies }) => (varies ? name : [])) }) {
      if (scope === 'batch') return keepBatch(allows);
      if (notForGood) throw new Failure(`It cannot be approved from now on. ${notForGood}`);
      const fixed = fixedAmong(values, chosen);
      const files = { hash: await binder.fixedFiles(first, fixed) };
      const id = randomBytes(6).toString('hex');
      await book.remove(
        (each) =>
          each.type === 'always' &&
          each.routine === routine.id &&
          samePlace(each.place, place) &&
          JSON.stringify(each.fixed) === JSON.stringify(fixed),
      );
      await book.put({
        type: 'always',
        id,
        ...terms,
        allows: lasting,
        fixed,
        files,
        until,
        createdAt: Date.now(),
      });
      if (batch) await keepBatch(allows);
    },
  };
}
