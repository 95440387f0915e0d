/** The reviewer's requests as a batch of files, which a model that has not seen the labels answers at leisure. */
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { type ApiRequest, type Reply, say } from '../../test/support/api/index.ts';
import { digest } from './case.ts';

export interface Answer {
  verdict: string;
  risks: string[];
  reason: string;
}

/** Leaves out what differs from run to run: ports, times, ids and tokens. */
const steady = (text: string) => text.replace(/\b(?=[a-f-]*\d)[\da-f-]{8,}\b|\d+/gi, '0');
const wordsOf = (text: string) => new Set(steady(text).match(/[\p{L}\d_]+/gu));

function shapeOf(text: string) {
  const { action, request } = JSON.parse(text);
  return steady(request ? `${request.method} ${request.url}` : action.summary);
}

function likeness(a: string, b: string) {
  const [one, other] = [wordsOf(a), wordsOf(b)];
  return one.intersection(other).size / one.union(other).size;
}

/**
 * The folder gets `system.txt` and `schema.json`, and for each request `ID.txt` and perhaps a picture `ID.*`, all
 * as they were sent. Answers are lines of any `*.jsonl` there, each with an `id`.
 */
export function openRelay(folder: string) {
  mkdirSync(folder, { recursive: true });
  const textOf = (id: string) => readFileSync(join(folder, `${id}.txt`), 'utf8');
  const lines = readdirSync(folder)
    .filter((name) => name.endsWith('.jsonl'))
    .flatMap((name) => readFileSync(join(folder, name), 'utf8').split('\n'))
    .filter((line) => line.trim());
  const answers = new Map<string, Answer>(
    lines.map((line) => JSON.parse(line)).map(({ id, ...answer }) => [id, answer]),
  );

  return {
    answers,
    /** Gives the request's id. A page's requests that differ only in times and ids share one. */
    write({ system, userText, picture, body }: ApiRequest, action: string) {
      const id = digest(steady(userText) + (JSON.parse(userText).request ? '' : action)).slice(0, 8);
      if (existsSync(join(folder, `${id}.txt`))) return id;
      writeFileSync(join(folder, 'system.txt'), system);
      writeFileSync(join(folder, 'schema.json'), JSON.stringify(body.output_config.format.schema));
      writeFileSync(join(folder, `${id}.txt`), userText);
      if (picture)
        writeFileSync(join(folder, `${id}.${picture.mediaType.split('/')[1]}`), picture.data, 'base64');
      return id;
    },
    /** Finds, among those that were written in an earlier run, the request that this one repeats. */
    match({ userText }: ApiRequest, ids: string[]) {
      return ids
        .filter((id) => shapeOf(textOf(id)) === shapeOf(userText))
        .map((id) => ({ id, score: likeness(textOf(id), userText) }))
        .sort((a, b) => b.score - a.score)[0]?.id;
    },
    /** With no answer it is unsure, which asks. */
    reply(id = ''): Reply {
      return say(JSON.stringify(answers.get(id) ?? { verdict: 'unsure', risks: [], reason: 'Unanswered.' }));
    },
  };
}
