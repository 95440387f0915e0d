import { Failure } from '../../shared/problem.ts';
import { counted, indent, shorten, showInvisible } from '../../shared/text.ts';
import { coveredText } from '../../shared/wording/routine-card.ts';
import { asUsage, EXIT, type JsonFlag, UsageError } from './command.ts';
import { print, printJson, warn } from './output.ts';
import { givenValues } from './routine.ts';
import { askAboutRoutine } from './routine-card.ts';
import { optionsFor, withCore } from './run.ts';
import type { RunFlags } from './task-flags.ts';

export function approve(
  name: string,
  flags: RunFlags & { set?: string[]; vary?: string[] },
): Promise<number> {
  if (flags.ask !== undefined && flags.ask !== 'risky')
    throw new UsageError('An approval holds only with --ask risky.', 'Leave --ask out.');
  const vary = (flags.vary ?? []).flatMap((list) => list.split(',')).map((key) => key.trim());
  const json = flags.json ?? false;
  return withCore(async (core) => {
    const routine = await core.routines.get(name).catch(asUsage);
    const unknown = vary.find((key) => !routine.values.some((value) => value.name === key));
    if (unknown !== undefined) {
      const names = routine.values.map((value) => value.name).join(', ');
      throw new UsageError(
        `--vary names “${shorten(unknown, 40)}”, and the routine has no such value.`,
        names ? `Its values are: ${names}.` : 'It takes none.',
      );
    }
    const options = await optionsFor(core, { ...flags, ask: 'risky' });
    const rows = [givenValues(routine, flags.set)];
    const question = { routine: routine.id, rows, options, vary, again: true };
    const card = await core.routines.approvals.cardFor(question).catch(asUsage);
    if (!card) {
      (json ? warn : print)(`Deskhand foresees nothing in “${routine.name}” that would ask.`);
      return EXIT.done;
    }
    if (card.notForGood)
      throw new Failure(
        `It cannot be approved from now on. ${card.notForGood}`,
        'Approve its steps or a batch as it runs.',
      );
    if (!(await askAboutRoutine(core, card, { json }))) return EXIT.failed;
    if (!json)
      print('Approved. “deskhand routine approvals” lists it, and “deskhand routine revoke” ends it.');
    return EXIT.done;
  });
}

export function list({ json }: JsonFlag): Promise<void> {
  return withCore(async ({ routines }) => {
    const all = await routines.approvals.list();
    if (all.length === 0 && !json) print('No routine is approved beforehand.');
    for (const approval of all) {
      if (json) printJson(approval);
      else {
        print(`${approval.id}  ${approval.name} · ${showInvisible(approval.terms)}`);
        print(indent(coveredText(approval).join('\n'), '  '));
      }
    }
  });
}

export function revoke(given: string): Promise<void> {
  return withCore(async ({ routines }) => {
    const named = await routines.get(given).catch(() => undefined);
    const all = (await routines.approvals.list()).filter(
      ({ id, routine }) => id === given || routine === named?.id,
    );
    if (all.length === 0) {
      const cause = named
        ? `“${named.name}” has no approval.`
        : `There is no approval or routine “${given}”.`;
      throw new UsageError(cause, 'Run “deskhand routine approvals” to list them.');
    }
    for (const { id } of all) await routines.approvals.revoke(id);
    print(`Revoked ${counted(all.length, 'approval')} of “${all[0]?.name}”.`);
  });
}
