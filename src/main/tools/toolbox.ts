import type { BetaToolUnion } from '@anthropic-ai/sdk/resources/beta/messages/messages';
import { Failure } from '../../shared/problem.ts';
import { shorten } from '../../shared/text.ts';
import { askPersonTool } from './ask-person.ts';
import { browserTool } from './browser/index.ts';
import { computerTool } from './computer/index.ts';
import { connectorsTool } from './connectors/index.ts';
import { earlierTasksTool } from './earlier-tasks.ts';
import { editorTool } from './editor/index.ts';
import { installTool } from './install/index.ts';
import { memoryTool } from './memory/index.ts';
import { plainDefinition } from './plain.ts';
import { reportTool } from './report.ts';
import { sessionLogsTool } from './session-logs.ts';
import { shellTool } from './shell/index.ts';
import { skillsTool } from './skills/index.ts';
import type { Action, Tool, ToolCall, ToolContext, ToolProvider } from './tool.ts';
import { coveringSecrets } from './typed-secrets.ts';
import { windowsTool } from './windows/index.ts';

/** Every tool, in the order in which the model is told of them. */
export const PROVIDERS: ToolProvider[] = [
  computerTool,
  windowsTool,
  shellTool,
  editorTool,
  browserTool,
  connectorsTool,
  installTool,
  memoryTool,
  skillsTool,
  sessionLogsTool,
  earlierTasksTool,
  askPersonTool,
  reportTool,
];

/** An outside client is given nothing that the person has kept, and has its own way to end. */
const NOT_FOR_CLIENTS = [memoryTool, skillsTool, sessionLogsTool, earlierTasksTool, reportTool];

/** The tools of one running session. */
export class Toolbox {
  /** Why each tool that is left out is. */
  readonly missing: string[] = [];
  readonly #context: ToolContext;
  readonly #tools = new Map<ToolProvider, Tool>();

  private constructor(context: ToolContext) {
    this.#context = context;
  }

  static async open(context: ToolContext): Promise<Toolbox> {
    const toolbox = new Toolbox(context);
    const wanted = PROVIDERS.filter(({ kind }) => !kind || !context.options.toolsOff.includes(kind));
    for (const provider of wanted)
      if (!context.model.outside || !NOT_FOR_CLIENTS.includes(provider)) await toolbox.#open(provider);
    return toolbox;
  }

  get definitions(): BetaToolUnion[] {
    const all = [...this.#tools.values()].flatMap(({ definitions }) => definitions);
    return this.#context.model.plainTools ? all.map(plainDefinition) : all;
  }

  get guidance(): string[] {
    return [...[...this.#tools.values()].flatMap(({ guidance }) => guidance ?? []), ...this.missing];
  }

  get requestSource(): Tool['requests'] {
    return [...this.#tools.values()].find(({ requests }) => requests)?.requests;
  }

  has(name: string): boolean {
    return this.definitions.some((definition) => 'name' in definition && definition.name === name);
  }

  async openings(task: string): Promise<string[]> {
    const openings = await Promise.all([...this.#tools.values()].map((tool) => tool.opening?.(task)));
    return openings.filter((text): text is string => Boolean(text));
  }

  parse(call: ToolCall): Action {
    for (const tool of this.#tools.values()) {
      const action = tool.parse(call);
      if (action) return coveringSecrets(action, this.#context.desktop);
    }
    throw new Failure(
      `There is no tool named “${call.name}” in this task.`,
      'Use one of those that you were given.',
    );
  }

  /** For a call that may never get its turn. */
  titleOf(call: ToolCall): string {
    try {
      return this.parse(call).title;
    } catch {
      return `Call “${shorten(call.name, 64)}”, with input that cannot be used`;
    }
  }

  /** The computer tool's definition and guidance hold the screen's size. */
  screenChanged(): Promise<void> {
    return this.#open(computerTool);
  }

  async close(stopped: boolean): Promise<void> {
    await Promise.allSettled([...this.#tools.values()].map((tool) => tool.close?.(stopped)));
  }

  async #open(provider: ToolProvider): Promise<void> {
    const opened = await provider.open(this.#context);
    if (typeof opened === 'string') this.missing.push(opened);
    else if (opened) {
      this.#tools.set(provider, opened);
      this.missing.push(...(opened.missing ?? []));
    }
  }
}
