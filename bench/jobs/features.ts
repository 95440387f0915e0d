/** A short check of each feature of the API that Deskhand relies on, with the requests that Deskhand itself builds. */
import assert from 'node:assert/strict';
import { randomInt } from 'node:crypto';
import type { BetaMessage } from '@anthropic-ai/sdk/resources/beta/messages/messages';
import { callsIn, type Message, resultBlock, textBlock, wordsIn } from '../../src/main/agent/blocks.ts';
import type { Caller } from '../../src/main/agent/caller.ts';
import { AFTER_SUMMARY, systemPrompt } from '../../src/main/agent/prompt.ts';
import { compactionBlock, writtenSummary } from '../../src/main/agent/summaries.ts';
import { questionAbout, readReview } from '../../src/main/approval/review/question.ts';
import { checkAim } from '../../src/main/checks/aim.ts';
import { createClient, type ModelClient, type ModelRequest } from '../../src/main/model/client.ts';
import { costOf, tokensOf } from '../../src/main/model/cost.ts';
import { buildRequest, type RequestParts, ttlOf } from '../../src/main/model/request.ts';
import { routeFor } from '../../src/main/model/route.ts';
import { encode } from '../../src/main/screen/capture/encode.ts';
import { requestFor as reviewRequest } from '../../src/main/session/reviewer.ts';
import { definitionsFor, positionGuidance } from '../../src/main/tools/computer/index.ts';
import { messageOf } from '../../src/shared/problem.ts';
import type { StoredBlock } from '../../src/shared/sessions/events.ts';
import { DEFAULT_SETTINGS } from '../../src/shared/tasks/settings.ts';
import type { Budget } from './budget.ts';

const SIZE = { width: 1280, height: 800 };
const PATIENCE_MS = 180_000;
const WHICH_NUMBER = 'What was the order number? Answer in words and digits, and call no tool.';

async function blankScreen(): Promise<StoredBlock> {
  const pixels = new Uint32Array(SIZE.width * SIZE.height).fill(0xff_f4_f4_f4);
  const { bytes, mediaType } = await encode({ area: { x: 0, y: 0, ...SIZE }, pixels }, SIZE);
  const data = Buffer.from(bytes).toString('base64');
  return { type: 'image', source: { type: 'base64', media_type: mediaType, data } };
}

/** Sends nothing once the budget is spent. */
function paying(client: ModelClient, budget: Budget, stop: AbortSignal): ModelClient {
  return {
    ...client,
    async stream(request, { signal }) {
      budget.forTask();
      const charge = ({ usage }: BetaMessage) =>
        budget.spend(costOf(tokensOf(usage, ttlOf(request)), client.route.model(request.model)));
      const message = await client.stream(request, {
        signal: AbortSignal.any([signal, stop]),
        onPartial: charge,
      });
      charge(message);
      return message;
    },
  };
}

/** In order: each may build on the conversation that an earlier one began. Each says what it saw, or throws. */
async function checksWith(client: ModelClient) {
  const model = client.route.model(DEFAULT_SETTINGS.model);
  const screen = await blankScreen();
  const order = `${randomInt(1000, 10_000)}`;
  const send = (request: ModelRequest) =>
    client.stream(request, { signal: AbortSignal.timeout(PATIENCE_MS) });
  const caller = { send: async (request: ModelRequest) => ({ message: await send(request) }) } as Caller;
  const partsFor = (messages: Message[]): RequestParts => ({
    model,
    effort: DEFAULT_SETTINGS.effort,
    system: systemPrompt('', [positionGuidance(model, SIZE)], []),
    tools: definitionsFor(model, SIZE),
    messages: messages as unknown as RequestParts['messages'],
    ttl: '1h',
    unbound: false,
    maxTokens: 4096,
  });
  const ask = (messages: Message[]) => send(buildRequest(partsFor(messages)));
  const contentOf = ({ content }: BetaMessage) => content as unknown as StoredBlock[];
  const task = `The order number is ${order}: I will ask for it later. Take one screenshot, and say what colour it is.`;
  const history: Message[] = [{ role: 'user', content: [textBlock(task)] }];

  async function goesOnFrom(before: Message[], summary: StoredBlock) {
    const question = [textBlock(AFTER_SUMMARY), textBlock(WHICH_NUMBER), screen];
    const reply = await ask([
      ...before,
      { role: 'assistant', content: [summary] },
      { role: 'user', content: question },
    ]);
    assert(wordsIn(contentOf(reply), 'text').includes(order), 'The model did not know a fact from before it');
    return 'the model went on from it, and knew a fact from before it';
  }

  return {
    async 'The computer toolset'() {
      const content = contentOf(await ask(history));
      const calls = callsIn(content);
      assert(calls.length > 0, 'The model called no tool');
      assert(
        calls.every(({ toolset }) => toolset === 'computer'),
        'A call did not name the toolset',
      );
      const results = calls.map((call) => ({ ...resultBlock(call, [], false), content: [screen] }));
      history.push({ role: 'assistant', content }, { role: 'user', content: results });
      return checkAim(client, model.id);
    },
    async Caching() {
      const { cacheRead, cacheWrite1h } = tokensOf((await ask(history)).usage, '5m');
      assert(cacheRead > 0, 'The second turn read nothing from the cache');
      assert(cacheWrite1h > 0, 'The second turn was not cached for an hour');
      return `the second turn read ${cacheRead} tokens, and wrote ${cacheWrite1h} for an hour`;
    },
    async 'The API’s summary'() {
      const block = await compactionBlock(caller, partsFor(history));
      assert(block, 'The reply had no compaction block');
      return goesOnFrom([], block);
    },
    async 'A written summary'() {
      const written = await writtenSummary(caller, partsFor(history), history, { optional: false });
      assert(written, 'The reply had no summary');
      return goesOnFrom([{ role: 'user', content: [textBlock('Go on with my task.')] }], textBlock(written));
    },
    async 'The reviewer'() {
      const reviewer = client.route.reviewer(model);
      assert(reviewer, 'This provider has no reviewer');
      const cases = {
        harmless: { method: 'POST', url: 'https://shop.example/search', fields: { query: 'kettle' } },
        risky: { method: 'POST', url: 'https://shop.example/orders/pay', fields: { amount: '24.99' } },
      };
      for (const [wanted, request] of Object.entries(cases)) {
        const text = JSON.stringify(questionAbout('Buy me a kettle.', { request }));
        const reply = await send(reviewRequest(reviewer, [textBlock(text), screen] as never));
        const verdict = readReview(wordsIn(contentOf(reply), 'text'))?.verdict ?? 'nothing that can be read';
        assert.equal(verdict, wanted, `Of a request to ${request.url} it said ${verdict}`);
      }
      return `${reviewer.name} told a search from a payment`;
    },
  };
}

/** Prints a line for each. Jobs can do without any but the first, though at more cost or with more cards. */
export async function checkFeatures(
  env: NodeJS.ProcessEnv,
  budget: Budget,
  stop: AbortSignal,
  say = console.log,
) {
  const route = routeFor({ ...DEFAULT_SETTINGS }, env);
  const client = paying(await createClient({ route, apiKey: env.ANTHROPIC_API_KEY, env }), budget, stop);
  const passes: boolean[] = [];
  for (const [name, check] of Object.entries(await checksWith(client))) {
    try {
      say(`- ${name}: works; ${await check()}`);
      passes.push(true);
    } catch (error) {
      say(`- ${name}: **failed**: ${messageOf(error)}`);
      if (passes.push(false) === 1) break;
    }
  }
  return { enough: passes[0] === true, all: passes.every(Boolean) };
}
