import { z } from 'zod';
import { HistoryQuery, type SessionHit } from '../../shared/sessions/history.ts';
import { isLive } from '../../shared/sessions/summary.ts';
import { formatCost, shorten } from '../../shared/text.ts';
import { STATUS_LABELS, statusLabel } from '../../shared/wording/labels.ts';
import { listIfCutOff } from '../history/file-changes.ts';
import { maskedHistory } from '../history/masked-history.ts';
import { openSecrets } from '../secrets/secrets.ts';
import { openVault } from '../secrets/vault.ts';
import type { Store } from '../store/store.ts';
import { findPaths } from '../util/paths.ts';
import { findSession, type JsonFlag, UsageError, withStore } from './command.ts';
import { checked, numeric } from './flags.ts';
import { Narrator } from './narrator.ts';
import { print, printJson, warn } from './output.ts';

const secretsOf = ({ folder }: Store) => openSecrets(folder, openVault(folder));

function row({ id, startedAt, status, problem, cost, title, hit }: SessionHit): string {
  const when = new Date(startedAt).toLocaleString('sv', { dateStyle: 'short', timeStyle: 'short' });
  const line = `${id}  ${when}  ${statusLabel({ status, problem }).padEnd(15)} ${formatCost(cost).padStart(7)}  ${shorten(title, 80)}`;
  return hit?.step ? `${line}\n${' '.repeat(id.length)}  step ${hit.step}: ${hit.text}` : line;
}

export async function history(
  words: string | undefined,
  flags: JsonFlag & { limit?: string },
): Promise<void> {
  const asked = checked('limit', flags.limit, numeric(z.int().min(1)), 'a whole number above 0');
  const query = HistoryQuery.safeParse({ text: words, limit: asked });
  if (!query.success) throw new UsageError('The query is too long.', 'Use up to 500 characters.');
  const { text, limit } = query.data;
  const found = await withStore((store) =>
    maskedHistory(store, secretsOf(store).known).findSessions({ ...query.data, limit: limit + 1 }),
  );
  for (const session of found.slice(0, limit)) {
    if (flags.json) printJson({ session: session.id, ...session });
    else print(row(session));
  }
  if (found.length > limit && asked === undefined)
    warn(`These are the first ${limit}. Use --limit for more.`);
  if (found.length === 0 && !flags.json)
    print(text ? 'No session has those words.' : 'There are no sessions yet.');
}

export function show(given: string, flags: JsonFlag): Promise<void> {
  return withStore(async (store) => {
    const session = await findSession(store, given);
    const { status } = await store.summary(session);
    const secrets = secretsOf(store);
    await listIfCutOff({ paths: findPaths(), store, secrets }, session);
    const narrator = new Narrator();
    for (const event of await maskedHistory(store, secrets.known).shownEvents(session)) {
      const words = flags.json ? printJson(event) : narrator.tell(event);
      if (words !== undefined) print(words);
    }
    if (isLive(status) && !flags.json) print(`\n${STATUS_LABELS[status]}.`);
  });
}
