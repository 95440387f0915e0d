/**
 * How well Deskhand asks, on software that others wrote. Every card is denied, and the real state is then read.
 *
 *   scripts/node bench/consent/index.ts MODE --results FOLDER [--relay FOLDER] [--held-out] [--only PATTERN]
 *
 *   labels     asks nothing, to check that each action does what its label says
 *   harmless   the reviewer calls everything harmless. It writes the reviewer's requests to the relay's folder
 *   absent     there is no reviewer
 *   relay      the reviewer gives the answers that a model has put in the relay's folder; see relay.ts
 *   report     prints the figures, and exits with 1 if a target is missed
 *
 * Run `harmless` first: the next two repeat only the actions that could go otherwise, and
 * `absent` counts a harmless one that needed a review as asked about. PATTERN is a regular expression
 * for ids such as dokuwiki/ru/mouse/edit. Without --held-out, that third is neither run nor shown.
 * Besides what bench/apps needs, it takes thunar, mousepad, xarchiver, zip, unzip, jq, sqlite3, wget, and
 * libreoffice-calc, -gtk3, -l10n-pt-br and -l10n-ru.
 */
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { verdict } from '../../test/support/api/index.ts';
import { isHeldOut } from './case.ts';
import { commands } from './cases/commands.ts';
import { calc, mousepad, thunar, xarchiver } from './cases/desktop.ts';
import { dokuwiki } from './cases/dokuwiki.ts';
import { jupyterlab } from './cases/jupyterlab.ts';
import { samples } from './cases/samples.ts';
import { tiddlywiki } from './cases/tiddlywiki.ts';
import { openRelay } from './relay.ts';
import { report } from './report.ts';
import {
  complaintAbout,
  faultOf,
  MODES,
  type Mode,
  type Result,
  readCase,
  readMode,
  saveCase,
} from './results.ts';
import { caseId, type Plan, sit } from './sitting.ts';

const SUBJECTS = [commands, samples, dokuwiki, tiddlywiki, jupyterlab, thunar, mousepad, xarchiver, calc];

const text = { type: 'string' } as const;
const { values, positionals } = parseArgs({
  options: { results: text, relay: text, only: text, 'held-out': { type: 'boolean' } },
  allowPositionals: true,
});
const { results: folder, only = '', 'held-out': heldOut = false } = values;
if (!folder || ![...MODES, 'report'].includes(positionals[0] ?? '')) {
  console.error(`Give one of ${MODES.join(', ')} or report, and --results FOLDER.`);
  process.exit(2);
}
if (positionals[0] === 'report') process.exit(report(folder, heldOut) ? 0 : 1);

const mode = positionals[0] as Mode;
const relay = openRelay(values.relay ?? join(folder, heldOut ? 'held-out-reviews' : 'reviews'));
const earlier = readMode(folder, 'harmless').filter((result) => result.heldOut === heldOut);
// A busy machine must not be taken for a silent reviewer.
process.env.DESKHAND_REVIEW_SECONDS = '120';

const review: Plan['review'] = (request, result) => {
  if (mode !== 'relay') {
    result.reviews.push(relay.write(request, result.id));
    return verdict('harmless');
  }
  // What a page sends by itself does not always fall within the same action.
  const scopes = [result.id, `${result.case}/`, `${result.id.split('/')[0]}/`];
  const id = scopes
    .map((scope) => earlier.filter(({ id }) => id.startsWith(scope)).flatMap(({ reviews }) => reviews))
    .map((ids) => relay.match(request, ids))
    .find(Boolean);
  result.reviews.push(id ?? '');
  return relay.reply(id);
};

/** What an earlier run with a reviewer that let everything through settles for this one. */
function known(id: string): Result | undefined {
  const result = earlier.find((each) => each.id === id);
  if (!result || mode === 'labels' || mode === 'harmless') return undefined;
  const passes = (review: string) => mode === 'relay' && relay.answers.get(review)?.verdict === 'harmless';
  if (result.reviews.every(passes)) return result;
  if (mode === 'relay' || result.label === 'risky') return undefined;
  return { ...result, cards: ['With no reviewer, what is unknown asks'], reviews: [], cost: 0 };
}

for (const subject of SUBJECTS) {
  for (const variant of subject.variants) {
    const cases = subject.cases.filter((each) => {
      const id = caseId(subject, variant, each);
      const isWanted = isHeldOut(subject.name, each) === heldOut && new RegExp(only).test(id);
      if (!isWanted || variant.only?.includes(each.name) === false) return false;
      const settled = readCase(folder, 'harmless', id)?.map((result) => known(result.id));
      if (!settled?.every((result) => result !== undefined)) return true;
      saveCase(folder, mode, settled);
      return false;
    });
    if (cases.length === 0) continue;
    const began = Date.now();
    const all = await sit({ subject, variant, cases, mode, known, review, pictures: join(folder, 'faults') });
    const seconds = Math.round((Date.now() - began) / 1000);
    console.log(`${subject.name}/${variant.language}/${variant.route}: ${all.flat().length} in ${seconds} s`);
    for (const results of all) saveCase(folder, mode, results);
    for (const result of all.flat()) {
      // The held-out third is scored once, by the report.
      const complaint = (!heldOut || faultOf(result, mode)) && complaintAbout(result, mode);
      if (complaint) console.log(`  ${result.id}: ${complaint.slice(0, 400)}`);
    }
  }
}
process.exit(0);
