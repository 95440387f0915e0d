/** A wiki, and someone with a fresh Deskhand who approves every card and counts them. */
import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { parse } from 'csv-parse/sync';
import { stringify } from 'csv-stringify/sync';
import type { SavedRoutine } from '../../src/shared/routines/routines.ts';
import { startApi } from '../../test/support/api/index.ts';
import { clearRelay, endRelay } from '../../test/support/api/relay.ts';
import { deskhandWith } from '../../test/support/deskhand.ts';
import { tempFolder } from '../../test/support/temp.ts';
import { ADMIN, startDokuWiki } from '../apps/dokuwiki.ts';
import { type Claim, lookingUp, pageFile, pageText, RECORDED, script, taskFor } from './claims.ts';

export type Office = Awaited<ReturnType<typeof openOffice>>;
type Listener = (event: any, pid: number) => void;

/** With `relay`, whoever answers in that folder does the chore, and drafts the routine in its `reviews`. */
export async function openOffice(relay?: string) {
  if (relay) clearRelay(relay);
  const [api, wiki] = await Promise.all([startApi({ relay }), startDokuWiki({ signedIn: false })]);
  const deskhand = deskhandWith({ ...api.env, DESKHAND_SECRET_wiki: ADMIN.password });
  const where = `--display private --network 127.0.0.1:${wiki.port} --ask risky --json`.split(' ');
  const folder = tempFolder();
  let routine: SavedRoutine;

  async function attend(args: string[], listener?: Listener) {
    const { child, send, finished } = deskhand.start([...args, ...where], { stdin: true });
    createInterface(child.stdout).on('line', (line) => {
      const event = JSON.parse(line);
      if (event.type === 'approval_requested') send({ id: event.id, decision: 'approve' });
      listener?.(event, child.pid!);
    });
    const result = await finished;
    return { ...result, cards: result.ofType('approval_requested').length };
  }

  function tableFor(routine: string, name: string, lines: string[][]) {
    const [table, results] = [join(folder, `${name}.csv`), join(folder, `${name}-results.csv`)];
    writeFileSync(table, stringify(lines));
    return {
      run: (flags: string[] = [], listener?: Listener) =>
        attend(['routine', 'run', routine, '--rows', table, '--results', results, ...flags], listener),
      results: () => parse<Record<string, string>>(readFileSync(results), { columns: true, bom: true }),
    };
  }

  return {
    wiki,
    home: deskhand.home,
    modelRequests: () => api.requests.length + api.reviews.length,
    stop: () => Promise.all([api.stop(), wiki.stop()]),

    /** Has the chore done once, and saves it. */
    async record() {
      if (!relay) script(api, wiki.origin);
      const { code, stderr, session, events, ended, cards, ofType } = await attend([
        'run',
        taskFor(wiki.origin),
        '--no-reviewer',
      ]);
      // The task has ended, but the draft is yet to be asked for.
      if (relay) endRelay(relay, [relay]);
      const saved = code === 0 && (await deskhand.run(['routine', 'save', session, 'Claim', '--json']));
      if (relay) endRelay(relay);
      assert(saved, `${ended?.answer} ${stderr}`);
      assert.equal(saved.code, 0, saved.stderr);
      routine = saved.events[0];
      assert(routine.outputs?.length, `The routine has no outputs. ${saved.stderr}`);
      const acting = ofType('step_finished').reduce((sum, { durationMs }) => sum + durationMs, 0);
      return { routine, cards, acting, ms: ended.at - events[0].at, requests: api.requests.length };
    },

    /** Writes a table with a column for each value, however the draft has named and cut them. */
    tableOf(name: string, rows: Claim[]) {
      const cell = (claim: Claim, example = '') =>
        Object.entries(RECORDED).reduce(
          (text, [key, was]) => text.replaceAll(was, claim[key as keyof Claim]),
          example,
        );
      const lines = rows.map((claim) =>
        routine.values.map((value) => cell(claim, value.example ?? value.default)),
      );
      return tableFor('Claim', name, [routine.values.map((value) => value.name), ...lines]);
    },

    async lookUp(trips: string[], listener: Listener) {
      const file = join(folder, 'look.routine.json');
      writeFileSync(file, JSON.stringify(lookingUp(wiki.origin)));
      await deskhand.run(['routine', 'import', file, '--yes']);
      const table = tableFor('Look', 'look', [['trip'], ...trips.map((trip) => [trip])]);
      await table.run([], listener);
      return table.results();
    },

    /** Compares the results with what the wiki has stored and was sent. */
    async audit(rows: Claim[], results: Record<string, string>[]) {
      const [state, saves] = [await wiki.state(), wiki.saves()];
      const timesSaved = ({ trip }: Claim) => saves.filter((id) => id === `claims:${trip}`).length;
      const stored = (claim: Claim) =>
        Buffer.from(state[`pages/${pageFile(claim)}`] ?? '', 'latin1')
          .toString()
          .trim();
      const isRight = (claim: Claim, index: number) => {
        const outputs = routine.outputs!.map(
          ({ name }) => results[index]?.[name] ?? results[index]?.[`${name}_`],
        );
        const changed = wiki
          .changedAt(pageFile(claim))
          ?.toISOString()
          .slice(0, 16)
          .replaceAll('-', '/')
          .replace('T', ' ');
        return outputs.includes(pageFile(claim)) && outputs.includes(changed);
      };
      return {
        lost: rows.filter((claim) => stored(claim) !== pageText(claim)).length,
        twice: rows.filter((claim) => timesSaved(claim) > 1).length,
        right: rows.filter(isRight).length,
      };
    },
  };
}
