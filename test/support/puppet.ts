import type { Core } from '../../src/main/core.ts';
import { newTaskId } from '../../src/main/queue/runner.ts';
import { DEFAULT_SETTINGS } from '../../src/shared/tasks/settings.ts';
import { TaskDefaults } from '../../src/shared/tasks/tasks.ts';
import { escapePattern } from '../../src/shared/text.ts';
import { type Api, calls, computer, say, tool } from './api/index.ts';
import type { Part, Reply } from './api/replies.ts';
import { until } from './display.ts';

export interface Done {
  outcome: string;
  /** What Claude was told. */
  text: string;
  hasPicture: boolean;
  description: any;
  allowed?: any;
  picture?: any;
}

/** Where a window's reading puts the first control of that name. */
export function positionIn(text: string, name: string | RegExp): [number, number] {
  const pattern = typeof name === 'string' ? escapePattern(name) : name.source;
  const found = new RegExp(`(?:: |; )(?:${pattern})@(\\d+),(\\d+)`).exec(text);
  if (!found) throw new Error(`No ${name} in:\n${text}`);
  return found.slice(-2).map(Number) as [number, number];
}

export type Puppet = Awaited<ReturnType<typeof startPuppet>>;

/** Starts a task whose calls the caller makes one by one, in Claude's place. By default on a private desktop. */
export async function startPuppet({ core, api }: { core: Core; api: Api }, change: any = {}) {
  const { mode = 'risky', ...rest } = change;
  const events: any[] = [];
  const cards: any[] = [];
  const replies: Reply[] = [];
  const person = { approves: true };
  const ofType = (type: string) => events.filter((event) => event.type === type);
  api.always(() => until(() => replies.shift(), 'the next call', 120_000));
  const options = {
    ...TaskDefaults.parse(DEFAULT_SETTINGS),
    desktop: { type: 'private', sandbox: true, network: { mode: 'off' } },
    approval: { mode, kinds: {} },
    ...rest,
  };
  const id = newTaskId();
  const { run, ended } = await core.runner.start(
    { id, text: 'Do the task', options, followUp: false, createdAt: Date.now() },
    {
      attendance: { resumes: true, answersQuestions: true, takesOver: true },
      signal: new AbortController().signal,
      onEvent: (event) => void events.push(event),
      onLive() {},
    },
  );

  const answering = (done: () => any) => () => {
    const card = ofType('approval_requested')[cards.length];
    if (card && run.controls.answer({ id: card.id, decision: person.approves ? 'approve' : 'deny' }))
      cards.push(card);
    return done();
  };

  async function perform(part: Part): Promise<Done> {
    const count = ofType('step_finished').length;
    replies.push(calls(part));
    const finished = await until(
      answering(() => ofType('step_finished')[count] ?? ofType('session_ended')[0]),
      'the step',
      120_000,
    );
    if (!finished.result) throw new Error(`The task ended: ${JSON.stringify(finished)}`);
    const own = (type: string) => ofType(type).findLast(({ step }) => step === finished.step);
    return {
      outcome: finished.outcome,
      text: finished.result.flatMap(({ text }: any) => text ?? []).join('\n'),
      hasPicture: finished.result.some(({ type }: any) => type === 'picture'),
      description: own('step_proposed').description,
      allowed: own('step_started')?.allowed,
      picture: finished.picture,
    };
  }

  const window = (action: string, input: object = {}) => perform(tool('window', { action, ...input }));
  return {
    id,
    stop: () => run.stop(),
    cards,
    person,
    perform,
    window,
    start: (program: string, ...args: string[]) => perform(tool('start_program', { program, args })),
    press: (text: string) => perform(computer('key', { text })),
    type: (text: string) => perform(computer('type', { text })),
    click: (coordinate: [number, number]) => perform(computer('left_click', { coordinate })),
    /** Reads the focused window until it shows this, since a program may be slow to. */
    async see(wanted: string | RegExp, input: object = {}): Promise<string> {
      for (const end = Date.now() + 30_000; ; ) {
        const { text } = await window('read', input);
        if (typeof wanted === 'string' ? text.includes(wanted) : wanted.test(text)) return text;
        if (Date.now() > end) throw new Error(`No ${wanted} in:\n${text}`);
        await perform(computer('wait', { duration: 1 }));
      }
    },
    async finish() {
      replies.push(say('Done.'));
      await until(
        answering(() => ofType('session_ended')[0]),
        'the end',
        120_000,
      );
      return ended;
    },
  };
}
