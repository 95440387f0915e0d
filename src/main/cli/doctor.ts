import { runChecks } from '../checks/checks.ts';
import { openCore } from '../core.ts';
import { installCommand } from '../util/distribution.ts';
import { proxiedFetch } from '../util/proxy.ts';
import { EXIT, type JsonFlag } from './command.ts';
import { print, printJson } from './output.ts';

const MARKS = { ok: 'ok     ', warning: 'warning', missing: 'MISSING' };

export async function doctor({ json, tryModel: aim }: JsonFlag & { tryModel?: boolean }): Promise<number> {
  const opening = openCore({ fetch: proxiedFetch() });
  const checks = await runChecks(opening, { aim });
  await opening.then((core) => core.close()).catch(() => {});
  const healthy = checks.every(({ status }) => status !== 'missing');
  if (json) {
    for (const check of checks) printJson(check);
    return healthy ? EXIT.done : EXIT.failed;
  }
  for (const { status, label, detail, fix } of checks) {
    print(`${MARKS[status]}  ${label}: ${detail}`);
    if (fix) print(`         ${fix}`);
  }
  const wanted = checks.flatMap(({ install }) => install ?? []);
  const command = wanted.length > 1 && installCommand(wanted);
  if (command) print(`\nTo install all of it: ${command}`);
  print(healthy ? '\nDeskhand is ready.' : '\nDeskhand cannot run tasks until what is missing is put right.');
  return healthy ? EXIT.done : EXIT.failed;
}
