import { type Authority, risksIn } from '../../../shared/actions/verdicts.ts';
import type { Routine } from '../../../shared/routines/routines.ts';
import { slotNamesIn, textsOf } from '../../../shared/routines/texts.ts';
import { siteWords } from '../../../shared/wording/approvals.ts';
import { mentions } from '../../approval/desktop/vocabulary.ts';
import type { Cover, Extension, Matter } from '../../session/cover.ts';
import type { Session } from '../../session/driver.ts';
import type { Slots } from '../slots.ts';
import { inWords, isWithin, merged, ofType, originOf } from './allowances.ts';
import { Binder } from './binding.ts';
import type { ApprovalBook } from './book.ts';
import { findApproval } from './finding.ts';
import { locksOf, namesRecipient } from './locks.ts';
import type { Allowance, RoutineApproval } from './stored.ts';

const siteOf = (address: string | undefined): Allowance[] => {
  const site = originOf(address);
  return site ? [{ type: 'site', site }] : [];
};

/** What an approval must have for a matter to need no card. Undefined when none can cover it. */
function needsOf(matter: Matter): Allowance[] | undefined {
  if (matter.type === 'file') return [matter];
  const { index } = matter;
  if (matter.type === 'connection') {
    const { address, program } = matter;
    if (index !== undefined) return [{ type: 'connection', address, index }];
    return program ? [{ type: 'connection', address, program }] : undefined;
  }
  const isDoubt = matter.findings.every(({ doubt }) => doubt);
  const step: Allowance[] | undefined =
    index === undefined ? undefined : [{ type: 'step', index, risks: risksIn(matter.findings) }];
  if (matter.type === 'request') {
    const site = siteOf(matter.outgoing.url);
    if (site.length === 0) return undefined;
    // A page also sends by itself: drafts, locks, searches.
    if (isDoubt && !matter.deferred && !pays(matter)) return site;
    return (
      step && [...site, { type: 'step', index: index ?? 0, risks: pays(matter) ? ['pays'] : ['unknown'] }]
    );
  }
  if (!step) return undefined;
  const { effect } = matter;
  if (effect.type === 'connector')
    return [...step, { type: 'tool', index: index ?? 0, version: effect.version }];
  const site = siteOf(effect.type === 'navigate' ? effect.url : 'target' in effect ? effect.target.url : '');
  const onlyOpens = effect.type === 'navigate' && isDoubt && !pays(matter) && site.length > 0;
  return onlyOpens ? site : [...site, ...step];
}

function pays(matter: Matter): boolean {
  if (matter.type === 'request' && matter.outgoing.fields.some(({ name }) => mentions('paymentFields', name)))
    return true;
  return 'findings' in matter && matter.findings.some(({ risk }) => risk === 'pays');
}

function has(allows: readonly Allowance[], need: Allowance): boolean {
  switch (need.type) {
    case 'step':
      return ofType(allows, 'step').some(
        ({ index, risks }) =>
          index === need.index && need.risks.every((risk) => risk === 'unknown' || risks.includes(risk)),
      );
    case 'tool':
      return ofType(allows, 'tool').some(
        ({ index, version }) => index === need.index && version === need.version,
      );
    case 'site':
      return ofType(allows, 'site').some(({ site }) => isWithin(need.site, site));
    case 'connection':
      return ofType(allows, 'connection').some(
        ({ address, index, program }) =>
          address === need.address && index === need.index && program === need.program,
      );
    case 'file':
      return ofType(allows, 'file').some(({ path }) => path === need.path);
  }
}

interface Parts extends Pick<Session, 'options'> {
  book: ApprovalBook;
  routine: Routine;
  slots: Slots;
}

/** One replay's use of an approval. */
export class RoutineCover implements Cover {
  readonly #parts: Parts;
  readonly #approval: RoutineApproval;
  #ended = false;

  constructor(parts: Parts, approval: RoutineApproval) {
    this.#parts = parts;
    this.#approval = approval;
  }

  /** Call it before each step. A lasting approval ends at a payment, and where a result may be a recipient. */
  reach(index: number): void {
    const { routine, slots } = this.#parts;
    const step = routine.steps[index];
    if (this.#approval.type !== 'always' || !step) return;
    const results = textsOf(step, 'input').flatMap((text) => slotNamesIn(text, 'result'));
    this.#ended ||=
      index >= (this.#approval.until ?? Infinity) ||
      ('target' in step && results.some((name) => namesRecipient(slots.lookUp('result', name) ?? '')));
  }

  async covers(matters: readonly Matter[]): Promise<(Authority | undefined)[]> {
    const approval = await this.#inForce(matters);
    const reason = `You approved ${approval?.type === 'batch' ? 'this batch' : 'this routine'}`;
    return matters.map((matter) => {
      if (!approval || !needsOf(matter)?.every((need) => has(approval.allows, need))) return undefined;
      const known = 'findings' in matter ? risksIn(matter.findings.filter(({ doubt }) => !doubt)) : [];
      return { by: 'rule', reason, risks: known.length > 0 ? known : undefined };
    });
  }

  async extension(matters: readonly Matter[]): Promise<Extension | undefined> {
    const { book, routine } = this.#parts;
    const approval = await this.#inForce(matters);
    const needs = matters.map(needsOf);
    if (!approval || needs.includes(undefined)) return undefined;
    const more = merged(needs.flatMap((each) => each ?? []).filter((need) => !has(approval.allows, need)));
    if (more.length === 0) return undefined;
    if (approval.type === 'always') {
      const fixed = approval.fixed.map(({ name }) => `value:${name}`);
      if ([...locksOf(routine, more).keys()].some((slot) => !fixed.includes(slot))) return undefined;
    }
    const { steps, sites, connections, files } = inWords(routine, more);
    const what = [
      ...steps.map(({ number }) => `step ${number}`),
      ...ofType(more, 'tool').map(({ index }) => `the tool of step ${index + 1} as it has become`),
      ...sites.map((site) => `acting on and sending to ${siteWords(site)}`),
      ...connections.map((connection) => `connections from ${connection}`),
      ...files.map((path) => `overwriting or deleting ${path}`),
    ];
    const where =
      approval.type === 'batch'
        ? 'in the rest of this batch'
        : 'whenever your approval of this routine holds';
    return {
      text: `${what.join(', and ')}, ${where}`,
      scope: approval.type,
      add: async () => {
        const now = await this.#inForce([]);
        if (now) await book.put({ ...now, allows: merged([...now.allows, ...more]) });
      },
    };
  }

  async #inForce(matters: readonly Matter[]): Promise<RoutineApproval | undefined> {
    const { book, options } = this.#parts;
    const { id, type, createdAt } = this.#approval;
    this.#ended ||= type === 'always' && matters.some(pays);
    if (this.#ended || options().approval.mode !== 'risky') return undefined;
    return (await book.list()).find((each) => each.id === id && each.createdAt === createdAt);
  }
}

/** Finds the approval that holds for a replay, and says in its timeline when one does not. */
export async function openCover(parts: Parts & Pick<Session, 'log'>): Promise<RoutineCover | undefined> {
  const { book, routine, log } = parts;
  const options = parts.options();
  if (!options.routine) return undefined;
  const { id, values, batch } = options.routine;
  const rows = [{ values, files: options.files ?? [] }];
  const { approval, whyNot } = await findApproval(book, new Binder(routine), {
    id,
    routine,
    rows,
    options,
    batch,
  });
  if (whyNot && options.approval.mode === 'risky') {
    const text = `Your approval of this routine does not hold here, because ${whyNot}.`;
    await log.append({ type: 'notice', level: 'info', text });
  }
  return approval && new RoutineCover(parts, approval);
}
