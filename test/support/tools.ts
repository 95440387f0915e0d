import { realpathSync } from 'node:fs';
import type { Desktop } from '../../src/main/desktop/desktop.ts';
import { localFiles } from '../../src/main/files/local.ts';
import { modelInfo } from '../../src/main/model/models.ts';
import { localPrograms } from '../../src/main/programs/local.ts';
import { createSecretSet, type SecretSet } from '../../src/main/secrets/secret-set.ts';
import { openStore } from '../../src/main/store/store.ts';
import {
  type ActionResult,
  InParts,
  type RunContext,
  type ToolContext,
  type ToolProvider,
} from '../../src/main/tools/tool.ts';
import type { Description } from '../../src/shared/actions/actions.ts';
import { Failure, messageOf } from '../../src/shared/problem.ts';
import type { TaskOptions } from '../../src/shared/tasks/tasks.ts';
import { tempFolder } from './temp.ts';

export interface HarnessOptions {
  /** Give the same session and folders again to play a restart. */
  session?: string;
  workFolder?: string;
  dataFolder?: string;
  /** Replaces parts of the desktop, which by default has local programs and files, and no screen. */
  desktop?: Partial<Desktop>;
  /** Added to the environment of the default programs. */
  env?: Record<string, string>;
  /** Values by name, for `{{secret:NAME}}`. */
  secrets?: Record<string, string>;
  context?: Partial<ToolContext>;
}

export interface Ran extends ActionResult {
  step: number;
  description: Description;
  /** The text parts of `content`, joined. */
  text: string;
  /** What was shown while it ran. */
  streamed: string;
}

export type ToolHarness = Awaited<ReturnType<typeof openTool>>;

/** What a provider is opened with: a real store, a started session and a temporary work folder. */
export async function toolContext(given: HarnessOptions = {}) {
  const { session = crypto.randomUUID(), dataFolder = tempFolder() } = given;
  const workFolder = given.workFolder ?? given.desktop?.reach?.workFolder ?? realpathSync(tempFolder());
  const store = await openStore(dataFolder);
  const programs = localPrograms({ cwd: workFolder, env: given.env ?? {} });
  const desktop = {
    spec: { type: 'display', display: ':999' },
    address: { display: ':999' },
    reach: { sandboxed: false, network: 'on', remote: false, home: workFolder, workFolder },
    programs,
    files: localFiles(),
    briefing: '',
    gone: new AbortController().signal,
    release: async () => {},
    ...given.desktop,
  } as Desktop;
  const options: TaskOptions = {
    desktop: desktop.spec,
    approval: { mode: 'never', kinds: {} },
    model: 'claude-sonnet-5-6',
    effort: 'medium',
    maxSteps: 100,
    maxCost: 5,
    toolsOff: [],
    capture: 'auto',
  };
  if ((await store.events(session)).length === 0) {
    await store.append(session, [
      { type: 'session_started', display: ':999', task: 'A test', options, workFolder },
    ]);
  }
  const secretSet = () =>
    createSecretSet(
      Object.entries(given.secrets ?? {}).map(([name, value]) => ({
        info: { name, place: 'environment' },
        value,
      })),
    );
  const context: ToolContext = {
    session,
    options,
    model: modelInfo(options.model),
    desktop,
    store,
    // A test may change the values later.
    secrets: new Proxy(secretSet(), { get: (_, member: keyof SecretSet) => secretSet()[member] }),
    dataFolder,
    askPerson: () => Promise.reject(new Failure('Nobody is there to answer.')),

    ...given.context,
  };
  async function close() {
    await programs.close();
    await store.close();
  }
  return { context, workFolder, close };
}

/** Opens tools, and runs their calls through parse, describe and run, recording each step as the agent does. */
export async function openTool(providers: ToolProvider | ToolProvider[], given: HarnessOptions = {}) {
  const { context, workFolder, close } = await toolContext(given);
  const { store, session, dataFolder, desktop } = context;
  const opened = await Promise.all([providers].flat().map((provider) => provider.open(context)));
  const tools = opened.map((tool) => {
    if (typeof tool !== 'object') throw new Error(`the tool was left out: ${tool}`);
    return tool;
  });
  let steps = (await store.events(session, { types: ['step_proposed'] })).length;
  const redact = (text: string) => context.secrets.redact(text);
  const reveal = (text: string) => context.secrets.reveal(text);

  function parse(name: string, input: unknown) {
    for (const tool of tools) {
      const action = tool.parse({ id: `call-${steps + 1}`, name, input });
      if (action) return action;
    }
    throw new Error(`no tool takes a call to ${name}`);
  }

  /** A fault from any stage rejects. */
  async function call(name: string, input: unknown, overrides: Partial<RunContext> = {}): Promise<Ran> {
    const signal = overrides.signal ?? new AbortController().signal;
    const action = parse(name, input);
    const description = await action.describe(signal).catch((error) => {
      if (error instanceof InParts) return error;
      throw error;
    });
    if (description instanceof InParts) {
      const ran = [];
      for (const part of description.parts) ran.push(await call(part.name, part.input, overrides));
      return { ...ran.at(-1)!, text: ran.map(({ text }) => text).join('\n') };
    }
    const step = ++steps;
    await store.append(session, [
      { type: 'step_proposed', step, call: `call-${step}`, tool: name, input, description },
    ]);
    const finish = (failed: boolean, text: string, view?: ActionResult['view']) =>
      store.append(session, [
        {
          type: 'step_finished',
          step,
          outcome: failed ? 'failed' : 'done',
          result: [{ type: 'text', text }],
          durationMs: 0,
          ...(view && { view }),
        },
      ]);
    let streamed = '';
    try {
      const result = await action.run({
        signal,
        output: (text) => {
          streamed += text;
        },
        reveal,
        redact,
        keep: (content) =>
          store.blobs.put(session, typeof content === 'string' ? Buffer.from(redact(content)) : content),
        ...overrides,
      });
      const text = result.content.filter((part) => typeof part === 'string').join('\n');
      await finish(result.failed ?? false, text, result.view);
      return { ...result, step, description, text, streamed };
    } catch (error) {
      await finish(true, messageOf(error));
      throw error;
    }
  }

  return {
    tool: tools[0]!,
    context,
    desktop,
    store,
    session,
    workFolder,
    dataFolder,
    parse,
    call,
    async close() {
      for (const tool of tools) await tool.close?.(true);
      await close();
    },
  };
}
