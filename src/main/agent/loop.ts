import type { BetaMessage } from '@anthropic-ai/sdk/resources/beta/messages/messages';
import { Failure } from '../../shared/problem.ts';
import type { SessionEvent, StoredBlock } from '../../shared/sessions/events.ts';
import type { ModelClient } from '../model/client.ts';
import { asListed } from '../model/listing.ts';
import type { Driver, Session } from '../session/driver.ts';
import type { Outcome } from '../session/ending.ts';
import { REPORT_EVENTS, type Reports, standingReports } from '../tools/report.ts';
import { ended } from '../util/stages.ts';
import { abridged } from './abridging.ts';
import { runBatch } from './batch.ts';
import { callsIn, pictureBlock, resultBlock, textBlock, wordsIn } from './blocks.ts';
import { Caller } from './caller.ts';
import type { Preamble } from './conversation.ts';
import { Dialogue } from './dialogue.ts';
import { FileNews } from './file-news.ts';
import { dateLine, EMPTY_REPLY_NUDGE, systemPrompt } from './prompt.ts';
import { answerOpenCalls, personsWords, resumptionNote, undelivered } from './resumption.ts';
import { StallWatch } from './stall.ts';

/** How many replies in a row may bring neither a call nor an answer. */
const MAX_IDLE_REPLIES = 3;

/** Talks with the model and runs its calls until it ends its turn. */
export function modelDriver(openClient: () => Promise<ModelClient>): Driver {
  return async (session) => {
    const { log, toolbox } = session;
    const past = await log.store.events(log.session);
    for (const text of toolbox.missing) await log.warnOnce(text);
    return runLoop(session, await openDialogue(session, await openClient(), past));
  };
}

async function runLoop(session: Session, dialogue: Dialogue): Promise<Outcome> {
  const { log, controls } = session;
  const stalls = new StallWatch();
  const files = new FileNews(session.desktop);
  await files.take();

  /** Adds the person's turn, with whatever has happened meanwhile. */
  async function respond(blocks: StoredBlock[], stale = false): Promise<void> {
    await controls.gate();
    const look = stale || controls.disturbed ? await freshLook(session) : [];
    await dialogue.add('user', [...blocks, ...controls.takeMessages().map(textBlock), ...look]);
  }

  for (let idle = 0; ; ) {
    const reply = await dialogue.nextReply();
    ended('reply');
    const content = usableContent(reply);
    const calls = callsIn(content);
    const acts = reply.stop_reason === 'tool_use' && calls.length > 0;
    const goesOn = acts || reply.stop_reason === 'pause_turn' || controls.hasMessages || controls.pauseReason;
    const said = reply.content as unknown as StoredBlock[];
    const commentary = goesOn ? wordsIn(said, 'thinking', 'text') : wordsIn(said, 'thinking');
    if (commentary) log.note({ type: 'commentary', text: commentary });
    if (content.length > 0) await dialogue.add('assistant', content);

    if (acts) {
      idle = 0;
      const { records, blocks, stale } = await runBatch(session, calls, stalls, files);
      await respond(await abridged(session, records, blocks, dialogue.messages), stale);
      continue;
    }
    const answer = wordsIn(content, 'text');
    const reports = standingReports(await log.store.events(log.session, { types: REPORT_EVENTS }));
    const reported = Boolean(reports.failure ?? reports.check);
    const finished = reply.stop_reason !== 'pause_turn' && (content.length > 0 || reported);
    const refusal = await session.requests.takeRefusal();
    if (refusal) controls.deliver([refusal.message]);
    // What the person says during a pause is still for this turn.
    await controls.gate();
    if (finished && !controls.hasMessages) return outcomeFrom(answer, reports);
    idle = controls.hasMessages ? 0 : idle + 1;
    if (idle > MAX_IDLE_REPLIES) {
      throw new Failure(
        'Claude kept replying with nothing.',
        'Continue the task with a message, or try another model.',
      );
    }
    // Calls are run only from a reply that stopped for them.
    const unrun = calls.map((call) => resultBlock(call, [{ type: 'text', text: 'Not executed.' }], true));
    if (controls.hasMessages || unrun.length > 0) await respond(unrun);
    else if (content.length === 0) await respond([textBlock(EMPTY_REPLY_NUDGE)]);
  }
}

async function freshLook({ screenshots }: Session): Promise<StoredBlock[]> {
  const { picture, news } = await screenshots.fresh();
  const now = `This is the screen now (${picture.width}x${picture.height}).`;
  return [...(news.length > 0 ? [textBlock([...news, now].join(' '))] : []), pictureBlock(picture)];
}

async function openDialogue(
  session: Session,
  client: ModelClient,
  past: readonly SessionEvent[],
): Promise<Dialogue> {
  const { log, controls, toolbox, desktop, options } = session;
  const { route } = client;
  const { model, warning } = asListed(session.model, await client.lookUp(session.model.id, controls.signal));
  if (warning) await log.warnOnce(warning);
  const present = async (): Promise<StoredBlock[]> => [textBlock(dateLine()), ...(await freshLook(session))];
  async function brief(): Promise<StoredBlock[]> {
    const openings = await toolbox.openings(
      past.find((event) => event.type === 'session_started')?.task ?? '',
    );
    // The log has them too, so whatever waits is about to be sent.
    controls.takeMessages();
    const types = [
      'session_started',
      'person_said',
      'notice',
      'question_closed',
      'approval_answered',
      'routine_handover',
    ] as const;
    return [...personsWords(await log.store.events(log.session, { types })), ...openings.map(textBlock)];
  }
  const setting = (): Preamble => ({
    system: systemPrompt(desktop.briefing, toolbox.guidance, log.secrets.infos),
    tools: toolbox.definitions,
    ...(route.provider !== 'anthropic' && { provider: route.provider }),
  });
  const dialogueParts = {
    log,
    caller: new Caller(client, session),
    route,
    model,
    options,
    setting,
    brief,
    present,
  };

  const dialogue = await Dialogue.load(dialogueParts, past);
  if (!dialogue) {
    const now = await present();
    return Dialogue.start(dialogueParts, [...(await brief()), ...now]);
  }
  const { results, unknown } = answerOpenCalls(dialogue.lastMessage, past);
  controls.deliver(undelivered(past));
  const now = await present();
  const notes = [...resumptionNote(past, unknown), ...dialogue.promptChanges(), ...controls.takeMessages()];
  await dialogue.add('user', [...results, ...notes.map(textBlock), ...now]);
  return dialogue;
}

/** The reply's blocks as they came, less the empty text that the API would not take back. */
function usableContent(reply: BetaMessage): StoredBlock[] {
  const known = ['tool_use', 'end_turn', 'stop_sequence', 'pause_turn'];
  if (!known.includes(reply.stop_reason ?? '')) {
    throw new Failure(
      `Claude stopped for a reason that Deskhand does not know (${reply.stop_reason}), so nothing of its reply was run.`,
      'Continue the task to try again. If it happens again, update Deskhand.',
    );
  }
  const blocks: StoredBlock[] = JSON.parse(JSON.stringify(reply.content));
  const kept = blocks.filter((block) => block.type !== 'text' || String(block.text).trim() !== '');
  // A reply of nothing but thinking is no answer, and the API would not take it back either.
  return kept.every(({ type }) => type.endsWith('thinking')) ? [] : kept;
}

function outcomeFrom(answer: string, { failure, check }: Reports): Outcome {
  return { status: failure ? 'failed' : 'done', answer: answer || failure || check?.evidence || '', check };
}
