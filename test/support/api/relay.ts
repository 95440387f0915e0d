import { mkdirSync, readdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { MEMBERS } from './check-settings.ts';
import type { SentPicture } from './pictures.ts';
import { calls, computer, type Part, type Reply, say, think, tool } from './replies.ts';
import type { ApiRequest } from './request.ts';

const FORMAT = `{"think": "optional", "calls": [{"name": "left_click", "input": {"coordinate": [1, 2]}}]}
or, to end the turn, {"say": "the answer"}`;

function parseReply(text: string, request: ApiRequest): Reply {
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
 * for `N-reply.json`. A reply that cannot be read gets `N-error.txt`, and can be written again.
 */
export function relayTo(folder: string) {
  mkdirSync(folder, { recursive: true });
  let count = Math.max(0, ...readdirSync(folder).map((name) => Number.parseInt(name, 10) || 0));
  let lastSetUp = '';

  function describe(request: ApiRequest, number: string) {
    let saved = 0;
    const save = (picture: SentPicture) => {
      const name = `${number}-picture-${++saved}.${picture.mediaType.slice('image/'.length)}`;
      writeFileSync(join(folder, name), picture.data, 'base64');
      return `Picture: ${name} (${picture.width}x${picture.height})`;
    };
    const tools = (request.body.tools ?? []).map((each: any) => JSON.stringify(each)).join('\n');
    const setUp = `## System\n\n${request.system}\n\n## Tools\n\n${tools}`;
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
    return `${[...sections, `## Write ${number}-reply.json`, FORMAT].filter(Boolean).join('\n\n')}\n`;
  }

  return async (request: ApiRequest): Promise<Reply> => {
    const number = `${++count}`.padStart(3, '0');
    const path = (name: string) => join(folder, `${number}-${name}`);
    writeFileSync(path('request.tmp'), describe(request, number));
    renameSync(path('request.tmp'), path('request.md'));
    for (; request.finishedAt === undefined; await sleep(50)) {
      try {
        const text = readFileSync(path('reply.json'), 'utf8');
        if (text) return parseReply(text, request);
      } catch (error: any) {
        if (error.code !== 'ENOENT') writeFileSync(path('error.txt'), `${error.message}\n`);
      }
    }
    writeFileSync(path('error.txt'), 'The client stopped waiting for this reply.\n');
    return say();
  };
}
