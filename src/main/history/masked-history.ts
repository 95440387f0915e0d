import type { ShownEvent } from '../../shared/sessions/events.ts';
import type { SessionSummary } from '../../shared/sessions/summary.ts';
import type { Redactor } from '../secrets/redactor.ts';
import { maskRecord, maskSummary, tellingName } from '../secrets/saved-later.ts';
import type { Store } from '../store/store.ts';

/** The store's readings for people to look at. They hide secrets that were saved after a session ran, too. */
export type History = Pick<
  Store,
  | 'summary'
  | 'recentSessions'
  | 'unsettledSessions'
  | 'findSessions'
  | 'shownEvents'
  | 'shownEventsJson'
  | 'changesSince'
>;

function withoutFolder<T extends object>(record: T, summary: SessionSummary, secrets: Redactor): T {
  const [name, harmless = ''] = tellingName(summary, secrets) ?? [];
  const renamed: T = name
    ? JSON.parse(JSON.stringify(record).replaceAll(name, harmless.replace('task', '…')))
    : record;
  return 'workFolder' in renamed
    ? { ...renamed, workFolder: secrets.redact(String(renamed.workFolder)) }
    : renamed;
}

/** `known` gives undefined when there are no secrets. */
export function maskedHistory(store: Store, known: () => Promise<Redactor | undefined>): History {
  async function masked<T extends SessionSummary>(summaries: T[]): Promise<T[]> {
    const secrets = summaries.length > 0 ? await known() : undefined;
    return secrets
      ? summaries.map((each) => maskSummary(withoutFolder(each, each, secrets), secrets))
      : summaries;
  }

  async function shownEvents(session: string, after?: number): Promise<ShownEvent[]> {
    const [events, secrets] = await Promise.all([store.shownEvents(session, after), known()]);
    if (!secrets || events.length === 0) return events;
    const summary = await store.summary(session);
    return events.map((event) => maskRecord(withoutFolder(event, summary, secrets), secrets));
  }

  return {
    shownEvents,
    async shownEventsJson(session, after) {
      const [json, secrets] = await Promise.all([store.shownEventsJson(session, after), known()]);
      // Most sessions hold none, and a long one is slow to take apart.
      const holds =
        secrets &&
        (secrets.find(new TextDecoder().decode(json)).length > 0 ||
          tellingName(await store.summary(session), secrets));
      return holds ? new TextEncoder().encode(JSON.stringify(await shownEvents(session, after))) : json;
    },
    async summary(session) {
      const stored = await store.summary(session);
      return (await masked([stored]))[0] ?? stored;
    },
    recentSessions: async () => masked(await store.recentSessions()),
    unsettledSessions: async () => masked(await store.unsettledSessions()),
    findSessions: async (query) => masked(await store.findSessions(query)),
    async changesSince(cursor) {
      const changes = await store.changesSince(cursor);
      return { ...changes, summaries: await masked(changes.summaries) };
    },
  };
}
