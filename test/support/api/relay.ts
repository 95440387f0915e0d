import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { MEMBERS } from './check-settings.ts';
import type { SentPicture } from './pictures.ts';
import { calls, computer, type Part, type Reply, say, think, tool } from './replies.ts';
import type { ApiRequest } from './request.ts';

const FORMAT = `{"think": "optional", "calls": [{"name": "left_click", "input": {"coordinate": [1, 2]}}]}
"calls" may hold several, which run in order. To end the turn instead: {"say": "the answer"}`;
const END = 'end.txt';
const PRESENT = 'present.txt';
const GONE = 'The client stopped waiting for this reply.\n';
/** The folder, inside a relay's, for the reviewer's requests. A second party may answer there. */
export const REVIEWS = 'reviews';

/** A model knows the built-in tools by their type alone. Whoever stands in for it has to be told. */
const BUILT_IN: Record<string, string> = {
  computer: `Call each action by its own name: screenshot {}; zoom {region: [x0, y0, x1, y1]};
  left_click, right_click, middle_click, double_click, triple_click {coordinate: [x, y], text?: keys to hold};
  left_click_drag {start_coordinate, coordinate}; mouse_move {coordinate}; left_mouse_down {}; left_mouse_up {};
  cursor_position {}; scroll {coordinate, scroll_direction, scroll_amount}; type {text};
  key {text: such as "ctrl+s" or "Return", repeat?}; hold_key {text, duration}; wait {duration: seconds}`,
  bash: '{command} or {restart: true}',
  text_editor: `{command, path}, and by command: view {view_range?}; create {file_text};
  str_replace {old_str, new_str}; insert {insert_line, insert_text}`,
};

function describeTool(definition: any) {
  const inputs = Object.entries(BUILT_IN).find(([type]) => definition.type?.startsWith(`${type}_`))?.[1];
  return `${JSON.stringify(definition)}${inputs ? `\n  ${inputs}` : ''}`;
}

const lastNumber = (folder: string) =>
  Math.max(0, ...readdirSync(folder).map((name) => Number.parseInt(name, 10) || 0));
const fileOf = (folder: string, count: number, name: string) =>
  resolve(folder, `${`${count}`.padStart(3, '0')}-${name}`);

/** The other side polls, and must never read half a file. */
function publish(path: string, text: string) {
  writeFileSync(`${path}.tmp`, text);
  renameSync(`${path}.tmp`, path);
}

function parseReply(text: string, request: ApiRequest): Reply {
  if (request.kind === 'review') {
    const answer = JSON.parse(text.replace(/^\uFEFF/, ''));
    const missing = request.body.output_config.format.schema.required.find(
      (name: string) => !(name in answer),
    );
    if (missing) throw new Error(`It has no "${missing}".`);
    return say(JSON.stringify(answer));
  }
  const { think: thought, say: words, calls: wanted = [] } = JSON.parse(text.replace(/^\uFEFF/, ''));
  if (!words && wanted.length === 0) throw new Error('It has neither "say" nor "calls".');
  const parts: (Part | string)[] = [...(thought ? [think(thought)] : []), ...(words ? [words] : [])];
  for (const { name, input } of wanted) {
    if (request.body.tools?.some((each: any) => each.name === name)) parts.push(tool(name, input));
    else if (MEMBERS.includes(name)) parts.push(computer(name, input));
    else throw new Error(`The request declares no tool named ${name}.`);
  }
  return wanted.length > 0 ? calls(...parts) : say(...parts);
}

/**
 * Lets someone outside answer as the model. Request N appears as `N-request.md` with its pictures, and waits
 * for `N-reply.json`. A reply that cannot be read gives way to `N-error.txt`, and can be written again.
 */
export function relayTo(folder: string) {
  mkdirSync(folder, { recursive: true });
  let count = lastNumber(folder);
  let earlier: Promise<unknown> = Promise.resolve();
  let lastSetUp = '';

  function describe(request: ApiRequest, number: number) {
    let saved = 0;
    const save = (picture: SentPicture) => {
      const path = fileOf(folder, number, `picture-${++saved}.${picture.mediaType.slice('image/'.length)}`);
      writeFileSync(path, picture.data, 'base64');
      return `Picture: ${path} (${picture.width}x${picture.height})`;
    };
    const tools = (request.body.tools ?? []).map(describeTool).join('\n');
    const schema = request.body.output_config?.format?.schema;
    const form = schema ? `JSON that fits this schema: ${JSON.stringify(schema)}` : FORMAT;
    const setUp = `## System\n\n${request.system}\n\n## Tools\n\n${tools}\n\n## The form of a reply\n\n${form}`;
    const sections = setUp === lastSetUp ? [] : [setUp];
    lastSetUp = setUp;
    for (const { name, isError, text, pictures } of request.results) {
      sections.push(`## ${isError ? 'Error from' : 'Result of'} ${name}`, text, ...pictures.map(save));
    }
    const loose = request.newPictures.slice(saved);
    if (request.userText || loose.length > 0) sections.push('## User', request.userText, ...loose.map(save));
    if (request.kind === 'compaction') {
      sections.push('## Summarise the conversation', request.body.compaction.instructions);
    }
    return `${[`# ${request.kind === 'review' ? 'Review' : 'Request'} ${number}`, ...sections].filter(Boolean).join('\n\n')}\n`;
  }

  async function relay(request: ApiRequest): Promise<Reply> {
    const number = ++count;
    const path = (name: string) => fileOf(folder, number, name);
    publish(path('request.md'), describe(request, number));
    for (; request.finishedAt === undefined; await sleep(50)) {
      try {
        const text = readFileSync(path('reply.json'), 'utf8');
        if (text) return parseReply(text, request);
      } catch (error: any) {
        if (error.code === 'ENOENT') continue;
        rmSync(path('reply.json'));
        publish(path('error.txt'), `That reply cannot be used, so give another. ${error.message}\n`);
      }
    }
    publish(path('error.txt'), GONE);
    return say();
  }

  // The reviewer can have several requests open, and whoever answers sees one at a time.
  return (request: ApiRequest) => {
    const reply = earlier.then(() => relay(request));
    earlier = reply.catch(() => {});
    return reply;
  };
}

/** Removes what an earlier run left in a relay's folder, and nothing else. */
export function clearRelay(folder: string) {
  for (const each of [folder, join(folder, REVIEWS)]) {
    mkdirSync(each, { recursive: true });
    for (const name of readdirSync(each)) {
      if ([END, PRESENT].includes(name) || /^\d+-(request|reply|picture|error)\b/.test(name))
        rmSync(join(each, name));
    }
  }
}

/** Tells whoever answers that no request will follow. */
export function endRelay(folder: string, folders = [folder, join(folder, REVIEWS)]) {
  for (const each of folders) publish(join(each, END), 'The task has ended.\n');
}

/** Resolves once someone has come to answer. */
export async function answererAt(folder: string, signal: AbortSignal) {
  while (!existsSync(join(folder, PRESENT))) await sleep(500, undefined, { signal });
}

const read = (path: string) => (existsSync(path) ? readFileSync(path, 'utf8') : undefined);

function waitingIn(folder: string) {
  const number = existsSync(folder) ? lastNumber(folder) : 0;
  const isOpen =
    !existsSync(fileOf(folder, number, 'reply.json')) && read(fileOf(folder, number, 'error.txt')) !== GONE;
  return { folder, number, text: isOpen ? read(fileOf(folder, number, 'request.md')) : undefined };
}

/**
 * The answering side: gives the reply, if any, to the waiting request, and returns the next request or the end.
 * The reviewer's requests come first, and a reply with a verdict goes to them.
 */
export async function answerRelay(folder: string, reply: string | undefined, signal: AbortSignal) {
  const reviews = join(folder, REVIEWS);
  const ended = () => read(join(folder, END));
  if (existsSync(folder)) writeFileSync(join(folder, PRESENT), '');

  let answered: ReturnType<typeof waitingIn> | undefined;
  if (reply !== undefined && !ended()) {
    answered = waitingIn(/(?<!\\)"verdict"\s*:/.test(reply) && existsSync(reviews) ? reviews : folder);
    if (!answered.text) throw new Error('No request is waiting. Run this with no reply to wait for one.');
    rmSync(fileOf(answered.folder, answered.number, 'error.txt'), { force: true });
    publish(fileOf(answered.folder, answered.number, 'reply.json'), reply.trim() || '{}');
  }
  for (; ; await sleep(100, undefined, { signal })) {
    const fresh = [reviews, folder]
      .map(waitingIn)
      .find((each) => each.text && (each.folder !== answered?.folder || each.number > answered.number));
    const fault = answered && read(fileOf(answered.folder, answered.number, 'error.txt'));
    if (fault && !ended()) throw new Error(fault);
    const next = ended() ?? fresh?.text;
    if (next) return next;
  }
}
