import type { BetaToolUnion } from '@anthropic-ai/sdk/resources/beta/messages/messages';
import { z } from 'zod';
import type { Description, Listed, ResultView, ToolKind } from '../../shared/actions/actions.ts';
import type { Finding } from '../../shared/actions/verdicts.ts';
import type { Rect } from '../../shared/geometry.ts';
import type { Picture } from '../../shared/pictures.ts';
import { Failure, parseOrFail } from '../../shared/problem.ts';
import type { TaskOptions } from '../../shared/tasks/tasks.ts';
import type { RequestSource } from '../approval/review/requests.ts';
import type { Connectors } from '../connectors/connectors.ts';
import type { Desktop } from '../desktop/desktop.ts';
import type { ModelInfo } from '../model/models.ts';
import type { Rights, ShellKind } from '../sandbox/confinement.ts';
import type { SecretSet } from '../secrets/secret-set.ts';
import type { Store } from '../store/store.ts';
import { withoutNulls } from './input.ts';

export interface ToolCall {
  id: string;
  name: string;
  /** Set for a member of a toolset, such as "computer". */
  toolset?: string;
  /** Unchecked, and shared with the conversation: never change it in place. */
  input: unknown;
  /** In a replay, the routine's step that it carries out. */
  routineStep?: number;
  /** Another call follows in the same reply, so nothing is decided by this one's result. */
  followed?: boolean;
  /** In a replay: later steps work the browser's own file chooser, so that must open. */
  opensChooser?: boolean;
}

export function isComputerCall(call: ToolCall): boolean {
  return call.toolset === 'computer' || (!call.toolset && call.name === 'computer');
}

/** On what terms a command runs in a sandbox. */
export interface Clearance {
  rights: Rights;
  shell: ShellKind;
  /** Its processes carry this, and their connections are known by it. */
  ticket: string;
  /** Waits while a connection waits for the person. Gives whether one has since the last call. */
  wasHeld(): Promise<boolean>;
}

export interface RunContext {
  clearance?: Clearance;
  /** On abort, stop at once, leave nothing held or running, and reject. */
  signal: AbortSignal;
  /** Shows output as it arrives. The action path redacts it. */
  output(text: string): void;
  /** Fills in the placeholders of stored secrets. Call it last, on exactly what is typed or run. */
  reveal(text: string): string;
  /** Replaces the values of stored secrets. Call it before cutting text up, which could split one. */
  redact(text: string): string;
  /** Stores content with the session, and gives its hash. Text is redacted; bytes that may hold a secret are encrypted. */
  keep(content: string | Uint8Array): Promise<string>;
  /** Asks about an effect that has shown only now that the action runs. A denial throws, and ends the step. */
  ask(card: { summary: string; reason: string; findings: Finding[] }): Promise<void>;
}

export interface ListedControl extends Required<Listed> {
  ref: number;
  /** Whether its kind and name alone could mean another row's control, now or on another day. */
  needsRow: boolean;
}

export interface ActionResult {
  /** What the model gets. */
  content: (string | Picture)[];
  /** It ran, and went wrong: the rest of the batch is skipped, and only text is sent. */
  failed?: boolean;
  /** The screen afterwards, at the size of the model's screenshots. With the view of a page, the session takes it. */
  picture?: Picture;
  /** What changed on it, in that picture's pixels; null when nothing did. */
  changed?: Rect | null;
  view?: ResultView;
  /** The controls of a page that was read, for a replay to find its own among. They are not stored. */
  controls?: ListedControl[];
}

/** Valid input, ready to go through the action path. A Failure from any method is an error for the model. */
export interface Action {
  /** A few words that need no look at the desktop, for a call whose turn has not come. */
  title: string;
  /** Says what it would touch, and changes nothing. */
  describe(signal: AbortSignal): Promise<Description>;
  /** Called after a wait for approval. Says what is no longer as described, or gives null. */
  recheck?(signal: AbortSignal): Promise<string | null>;
  /** The call's input with the description's `text` replaced, for an action that the person may edit. */
  withText?(text: string): unknown;
  run(context: RunContext): Promise<ActionResult>;
  /** Calls that are made in its place, each as a step of its own, up to the first that does not succeed. */
  parts?: Parts;
}

/** One or more of the model's tools, with the state that they share during a session. */
export interface Tool {
  definitions: BetaToolUnion[];

  /** A part of the system prompt. */
  guidance?: string;
  /** Why a part of it is left out. */
  missing?: string[];
  /** Text for the first message of a new session. */
  opening?(task: string): Promise<string | undefined>;
  /** Gives undefined for another tool's call, and throws a Failure for bad input. */
  parse(call: ToolCall): Action | undefined;
  /** For a tool whose program sends nothing but reads until that is allowed. */
  requests?: RequestSource & {
    /** Lets the tool take part in the mouse's or keyboard's action, which may reach its program. */
    accompany(call: ToolCall, action: Action): Action;
  };
  /** Ends whatever the tool started. `stopped` is true after Stop, when no command may stay running. */
  close?(stopped: boolean): Promise<void>;
}

export interface ToolContext {
  session: string;
  options: TaskOptions;
  model: ModelInfo;
  desktop: Desktop;
  store: Store;
  secrets: SecretSet;
  connectors(): Promise<Connectors>;
  /** Deskhand's data folder. */
  dataFolder: string;
  /** Waits for the person's reply, which follows the results, or for the end of their takeover. With nobody there, it throws a Failure. */
  askPerson(question: string, takeover: boolean, signal: AbortSignal): Promise<void>;
}

export interface ToolProvider {
  /** The switch that turns it off; none for tools that are always on. */
  kind?: ToolKind;
  /** Must be quick: start programs on first use. A string says why the tool is left out; undefined says nothing. */
  open(context: ToolContext): Promise<Tool | string | undefined>;
}

/** Defines a custom tool from the schema that also checks its input. */
export function defineTool(name: string, description: string, input: z.ZodObject): BetaToolUnion {
  const { $schema: _, ...schema } = z.toJSONSchema(input, { io: 'input' });
  return { name, description, input_schema: { ...schema, type: 'object' } };
}

/** One custom tool. `action` gets only input that fits the schema. */
export function customTool<Input>(
  name: string,
  description: string,
  schema: z.ZodObject & z.ZodType<Input>,
  action: (input: Input, call: ToolCall) => Action,
): Tool {
  return {
    definitions: [defineTool(name, description, schema)],
    parse: (call) =>
      call.toolset || call.name !== name
        ? undefined
        : action(parseOrFail<Input>(schema, withoutNulls(call.input), `The input of ${name}`), call),
  };
}

/** Several custom tools as one. */
export function together(...tools: Tool[]): Tool {
  return {
    definitions: tools.flatMap(({ definitions }) => definitions),
    parse: (call) => tools.map((tool) => tool.parse(call)).find(Boolean),
  };
}

export type Parts = Pick<ToolCall, 'name' | 'input'>[];

/** Thrown by `describe`, where only a look shows that the action takes several steps. */
export class InParts extends Failure {
  readonly parts: Parts;

  constructor(parts: Parts) {
    super('That takes several steps now.');
    this.parts = parts;
  }
}

export function inParts(title: string, parts: Parts): Action {
  const refuse = () => Promise.reject(new Error('an action was taken whole, and not in its parts'));
  return { title, parts, describe: refuse, run: refuse };
}

/** An action that can be described from its input alone. */
export function plainAction(description: Omit<Description, 'summary'>, run: Action['run']): Action {
  const { title } = description;
  return { title, describe: async () => ({ summary: title, ...description }), run };
}
