import { Failure, problemText } from '../../shared/problem.ts';
import {
  isDue,
  ROW_LABELS,
  type RowsRequest,
  rowList,
  type ShownRow,
  tallyWords,
} from '../../shared/rows.ts';
import type { ShownEvent } from '../../shared/sessions/events.ts';
import { formatCost, formatDuration, shorten, showInvisible } from '../../shared/text.ts';
import type { Core } from '../core.ts';
import { beforeRepeating, cardFor } from '../rows/approval.ts';
import { countsOf, type Plan, planRows, type Row, shownRow, shownTable } from '../rows/plan.ts';
import { keepResults, writeResults } from '../rows/results.ts';
import { type Halt, RowRun } from '../rows/run.ts';
import { settleRows } from '../rows/settling.ts';
import { replayAnswers } from './answer-source.ts';
import { Attendant } from './attendant.ts';
import { asUsage, EXIT, type JsonFlag, UsageError } from './command.ts';
import { Narrator } from './narrator.ts';
import { print, printJson, warn } from './output.ts';
import { askAboutRoutine } from './routine-card.ts';
import { pairs } from './routine-review.ts';
import { rowsNamed, shareOf } from './row-choice.ts';
import type { RowFlags } from './task-flags.ts';

const MOST_FAULTS_SHOWN = 20;
/** What a person must see of a row's session while it runs. */
const TOLD = new Set([
  'approval_answered',
  'question_asked',
  'paused',
  'routine_handover',
  'retry_scheduled',
]);

type Flags = RowFlags & JsonFlag;

/** Replays a routine for each row that is still to do. Gives the exit code. */
export async function runRows(core: Core, given: RowsRequest, flags: Flags): Promise<number> {
  const { json = false, results } = flags;
  const isOurs = shareOf(flags.part);
  const columns = Object.fromEntries(pairs('column', flags.column));
  const whole = await planRows(core, { ...given, columns, sheet: flags.sheet }).catch(asUsage);
  checkTable(whole);
  const plan = { ...whole, rows: whole.rows.filter(isOurs), share: flags.part };
  const named = (flag: string, text?: string): Row[] => rowsNamed(flag, text, whole.rows).filter(isOurs);
  const [again, marked] = [named('redo', flags.redo), named('mark-done', flags.markDone)];
  const both = again.find((row) => marked.includes(row));
  if (both) throw new UsageError(`Row ${both.number} is named by both --redo and --mark-done.`);
  const wanted = new Set(named('only', flags.only ?? 'all'));
  const due = plan.rows.filter(
    (row) => wanted.has(row) && !marked.includes(row) && (isDue(row.standing) || again.includes(row)),
  );
  if (flags.dryRun) {
    for (const row of plan.rows) show(plan, row, json);
    if (!json) print(`\n${tallyWords(countsOf(plan))}. ${due.length} would run.`);
    return EXIT.done;
  }

  if (results !== undefined) await writeResults(plan, results).catch(asUsage);
  await settleRows(plan, marked, 'done');
  await beforeRepeating(core.routines, plan, again);
  const card = await cardFor(core.routines, plan, due);
  if (card && !(await askAboutRoutine(core, card, { json })))
    throw new Failure('The rows were not approved, so none ran.');
  await settleRows(plan, again, 'todo');
  if (!json) print(`${plan.routine.name} · ${tallyWords(countsOf(plan))}\n`);
  const began = performance.now();
  const { halt, spent } = await attendRows(
    core,
    plan,
    due.filter(({ standing }) => isDue(standing)),
    flags,
  );
  if (results !== undefined) await writeResults(plan, results);

  const problem = halt && halt.status !== 'stopped' ? halt.problem : undefined;
  if (problem) warn(problemText(problem));
  if (json) printJson({ type: 'rows_ended', counts: countsOf(plan), problem });
  else {
    print(
      `\n${tallyWords(countsOf(plan))} · ${formatDuration(performance.now() - began)} · ${formatCost(spent)}`,
    );
    for (const line of waysOn(plan, due.length > 0, results)) print(line);
  }
  if (halt) return { stopped: EXIT.interrupted, limit: EXIT.limit, failed: EXIT.failed }[halt.status];
  return [...wanted].every(({ standing }) => standing.status === 'done') ? EXIT.done : EXIT.failed;
}

function checkTable(plan: Plan): void {
  const { notes, problem, rows } = shownTable(plan);
  for (const note of notes) warn(note);
  const faulty = rows.filter(({ status }) => status === 'invalid');
  for (const { row, note } of faulty.slice(0, MOST_FAULTS_SHOWN)) warn(`Row ${row}: ${note}`);
  if (problem) throw new UsageError(problem.cause, [problem.fix, ...flagsToAdd(plan)].join(' '));
}

/** For what the panel has the person choose from a list. */
function flagsToAdd({ sheets, sheet, rows, columns, routine, request }: Plan): string[] {
  if (sheets.length > 0 && sheet === undefined) return ['Add --sheet NAME.'];
  const isSet = (name: string): boolean =>
    Object.hasOwn(columns, name) || Object.hasOwn(request.values, name);
  const open = routine.values.find(({ name, default: usual }) => usual === undefined && !isSet(name))?.name;
  return open && rows.length === 0 ? [`Add --column ${open}=HEADING or --set ${open}=VALUE.`] : [];
}

async function attendRows(
  core: Core,
  plan: Plan,
  rows: Row[],
  { json = false, results }: Flags,
): Promise<{ halt?: Halt; spent: number }> {
  const attendant = new Attendant(core, plan.request.options, json, () => replayAnswers(json));
  const narrator = new Narrator();
  const keep = results === undefined ? undefined : keepResults(plan, results);
  let current: Row | undefined;
  function onEvent(event: ShownEvent): void {
    const words = narrator.tell(event);
    attendant.see(event, narrator, () => {
      if (json) printJson(event);
      else if (event.type === 'approval_requested') print(`Row ${current?.number} asks:`);
      else if (TOLD.has(event.type) && words) print(words);
    });
  }
  const run = new RowRun(core, plan, {
    attendance: attendant.attendance,
    signal: attendant.interrupted,
    start: (task, options) => attendant.start(task, options),
    onEvent,
    onBegin(row) {
      current = row;
    },
    async onEnd(row) {
      show(plan, row, json);
      await keep?.();
    },
  });
  try {
    return { halt: await run.run(rows), spent: run.spent };
  } finally {
    attendant.close();
  }
}

function show(plan: Plan, row: Row, json: boolean): void {
  const shown = shownRow(plan, row);
  if (json) printJson({ type: 'row', ...shown });
  else print(rowLine(shown));
}

function rowLine({ row, status, values, outputs = {}, note }: ShownRow): string {
  const given = Object.values(values).map((text) => shorten(text.replace(/^\/.*\//, ''), 40));
  const got = Object.entries(outputs).map(([name, text]) => `${name}: ${shorten(text, 200)}`);
  const line = [`Row ${row}`, ROW_LABELS[status], given.join(', '), ...got].filter(Boolean).join(' · ');
  return showInvisible(note ? `${line}\n    ${note}` : line);
}

function waysOn(plan: Plan, ranAny: boolean, results: string | undefined): string[] {
  const unknown = plan.rows.filter(({ standing }) => standing.status === 'unknown');
  const list = rowList(unknown.map(({ number }) => number));
  const details = unknown.slice(0, MOST_FAULTS_SHOWN).map((row) => {
    const { note, session } = shownRow(plan, row);
    return `  Row ${row.number}: ${note}${session ? ` See “deskhand show ${session}”.` : ''}`;
  });
  return [
    ...(unknown.length > 0
      ? [
          'These rows wait for you:',
          ...details,
          `See what became of them, then add --mark-done ${list} or --redo ${list}.`,
        ]
      : []),
    plan.rows.some(({ standing }) => isDue(standing)) &&
      'The same command goes on with the rows that failed or are still to do.',
    !ranAny && unknown.length === 0 && 'No row was left to run. To repeat some, add --redo.',
    results !== undefined && `The results are in ${results}.`,
  ].filter((line) => typeof line === 'string');
}
