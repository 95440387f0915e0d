/** Made-up history for the benchmark, kept between runs in the system's temp folder. */
import { cpSync, existsSync, mkdtempSync, renameSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { MIGRATIONS } from '../src/main/store/migrations.ts';
import { DATABASE_FILE } from '../src/main/store/open-database.ts';
import { QUARTER_HOUR_MS } from '../src/main/store/session-table.ts';
import { changeSettings } from '../src/main/store/settings.ts';
import { openStore } from '../src/main/store/store.ts';
import { sqlite } from '../src/main/util/sqlite.ts';
import { screenPicture } from '../test/support/sample-session.ts';
import { ended, started, stepEvents } from '../test/support/sessions.ts';

export const LONG_TASK = 'Enter five thousand orders';
export const LONG_STEPS = 5000;
export const GROWTH = 10;
/** Rises when the made-up data changes. */
const RECIPE = 1;
const YEAR_MS = 365 * 86_400_000;

const COMMON =
  `the a to in of and for with from open save send check copy total march april invoice receipt order
  customer report sheet folder message price address payment delivery contact meeting budget draft table column
  Rechnung größe café facture 發票 客戶 報告 三月 请求书 メール فاتورة تقرير العميل счёт`.split(/\s+/);
const SYLLABLES =
  'an ber cal dor en fi gar hol is jo ka lin mor nes ol par qui ros sen tal ur ven wick yar zel'.split(' ');

function writer(seed: number) {
  let state = seed;
  const random = () => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return state / 2 ** 32;
  };
  const pick = <T>(items: readonly T[]) => items[Math.floor(random() * items.length)]!;
  const name = () => pick(SYLLABLES) + pick(SYLLABLES) + pick(SYLLABLES);
  const rare = [name, name, () => `${name()}@${name()}.example`, () => `INV-${Math.floor(random() * 1e6)}`];
  const word = () => (random() < 0.75 ? COMMON[Math.floor(random() ** 2 * COMMON.length)]! : pick(rare)());
  return { random, pick, name, words: (count: number) => Array.from({ length: count }, word).join(' ') };
}

function sessionEvents(seed: number, steps: number, pictures: object[], task?: string) {
  const { random, pick, name, words } = writer(seed * 7919);
  const tokens = { input: 900, output: 80, cacheRead: 9000, cacheWrite5m: 0, cacheWrite1h: 0 };
  const step = (number: number) => {
    const picture = pictures[number % pictures.length];
    const events = stepEvents(number, words(4), random() < 0.003 ? 'denied' : 'done', { picture });
    const kind = pick(['type', 'click', 'click', 'shell']);
    const text =
      kind === 'shell'
        ? `grep -n ${name()} ${name()}.csv`
        : `Click “${words(2)}” in ${pick(['Mail', 'Files', 'Calc'])}`;
    if (kind !== 'type')
      events[0].description = { kind, title: text, summary: text, effect: { type: 'none' } };
    if (number % 5 > 0) return events;
    return [
      { type: 'usage', model: 'claude', tokens, cost: random() / 100 },
      { type: 'commentary', text: words(12) },
      ...events,
    ];
  };
  return [
    started(task ?? words(8), { type: 'display', display: `:${seed % 4}` }),
    ...Array.from({ length: steps }, (_, index) => step(index + 1)).flat(),
    ended(words(30), pick(['done', 'done', 'done', 'stopped', 'failed'])),
  ];
}

async function cached(size: string, make: (folder: string) => Promise<void>): Promise<string> {
  const name = `deskhand-bench-history-${process.getuid?.()}-format${MIGRATIONS.length}.${RECIPE}-${size}`;
  const home = join(tmpdir(), name);
  if (existsSync(home)) return home;
  const draft = mkdtempSync(`${home}-`);
  try {
    await make(draft);
    renameSync(draft, home);
  } finally {
    rmSync(draft, { recursive: true, force: true });
  }
  return home;
}

/** Sessions of 100 steps, each with text of its own, recorded by the store itself; and one long one. */
export function smallHistory(sessions: number): Promise<string> {
  return cached(`${sessions}`, async (folder) => {
    const store = await openStore(folder);
    try {
      await changeSettings(store, { welcomed: true });
      const pictures = await Promise.all(
        Array.from({ length: 60 }, async (_, index) =>
          store.putPicture('long', await screenPicture(index % 10, [[index * 20, 10, 20, 20, 0xffffffff]])),
        ),
      );
      const now = Date.now();
      for (let index = 1; index <= sessions; index++) {
        await store.append(
          `s${index}`,
          sessionEvents(index, 100, pictures),
          Math.round(now - (index * YEAR_MS) / sessions),
        );
      }
      await store.append('long', sessionEvents(0, LONG_STEPS, pictures, LONG_TASK), now);
    } finally {
      await store.close();
    }
  });
}

/** The same sessions ten times over. Rows are copied in SQL, since recording them would take minutes. */
export async function largeHistory(sessions: number): Promise<string> {
  const small = await smallHistory(sessions);
  return cached(`${sessions}x${GROWTH}`, async (folder) => {
    cpSync(small, folder, { recursive: true });
    const database = new sqlite.DatabaseSync(join(folder, DATABASE_FILE));
    database.exec(
      'PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; PRAGMA foreign_keys = OFF; PRAGMA cache_size = -200000; BEGIN',
    );
    for (let copy = 1; copy < GROWTH; copy++) {
      const shift = copy * (sessions + 1);
      database.exec(`
        INSERT INTO sessions (number, id, last_seq, indexed, status, desktop, pinned, denials, started_at, updated_at)
          SELECT number + ${shift}, id || '-${copy}', last_seq, indexed, status, desktop, pinned, denials,
            started_at - ${copy * YEAR_MS}, updated_at - ${copy * YEAR_MS} FROM sessions WHERE number <= ${sessions};
        INSERT INTO summaries SELECT session + ${shift}, json_set(body, '$.id', (body ->> 'id') || '-${copy}',
            '$.startedAt', (body ->> 'startedAt') - ${copy * YEAR_MS}, '$.updatedAt', (body ->> 'updatedAt') - ${copy * YEAR_MS})
          FROM summaries WHERE session <= ${sessions};
        INSERT INTO events (session, seq, at, type, body)
          SELECT session + ${shift}, seq, at - ${copy * YEAR_MS}, type, body FROM events WHERE session <= ${sessions};
        INSERT INTO search_lines SELECT session + ${shift}, seq, step, text, folded FROM search_lines WHERE session <= ${sessions};
        INSERT INTO search_words (rowid, words) SELECT rowid + ${shift}, words FROM search_words WHERE rowid <= ${sessions};
        INSERT INTO spending SELECT session + ${shift}, quarter_hour - ${(copy * YEAR_MS) / QUARTER_HOUR_MS}, cost
          FROM spending WHERE session <= ${sessions}`);
    }
    database.exec('COMMIT; PRAGMA journal_mode = WAL');
    database.close();
  });
}
