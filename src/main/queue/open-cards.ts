import { readdir, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { z } from 'zod';
import { messageOf, parseOrFail } from '../../shared/problem.ts';
import type { BodyOf } from '../../shared/sessions/events.ts';
import { openPassphrase } from '../secrets/passphrase.ts';
import { callSocket, serveSocket } from '../util/sockets.ts';

// A routine's card comes before any session, so the store does not know of it. Its process is asked instead.

export interface OpenCard {
  request: BodyOf<'approval_requested'> & { at: number };
  title: string;
  /** The card, in words. */
  text: string;
}

const Request = z.object({
  decision: z.enum(['approve', 'deny']).optional(),
  passphrase: z.string().max(1000).default(''),
});
type Decision = NonNullable<z.infer<typeof Request>['decision']>;

const folderOf = (dataFolder: string): string => join(dataFolder, 'steering', 'cards');

/** Shows a card to other processes. `answer` gives false if it is too late. This gives the way to stop. */
export function serveCard(
  dataFolder: string,
  card: OpenCard,
  answer: (decision: Decision) => boolean | Promise<boolean>,
): Promise<() => Promise<void>> {
  const passphrase = openPassphrase(dataFolder);
  return serveSocket(join(folderOf(dataFolder), card.request.id), async (given) => {
    const request = parseOrFail(Request, given, 'The request');
    if (request.decision === 'approve') await passphrase.verify(request.passphrase);
    return request.decision ? answer(request.decision) : card;
  });
}

export async function openCards(dataFolder: string): Promise<OpenCard[]> {
  const folder = folderOf(dataFolder);
  const cards = (await readdir(folder).catch(() => [])).map((id) =>
    callSocket<OpenCard>(join(folder, id), {}).catch(async (error: unknown) => {
      // Its process was killed.
      if (messageOf(error).includes('ECONNREFUSED')) await rm(join(folder, id), { force: true });
      return [];
    }),
  );
  return (await Promise.all(cards)).flat();
}

export function answerCard(
  dataFolder: string,
  id: string,
  decision: Decision,
  passphrase?: string,
): Promise<boolean> {
  return callSocket(join(folderOf(dataFolder), id), { decision, passphrase });
}
