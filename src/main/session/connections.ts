import { randomUUID } from 'node:crypto';
import { uptime } from 'node:os';
import { basename } from 'node:path';
import type { Effect, Target } from '../../shared/actions/effects.ts';
import { type Authority, type Finding, risksIn } from '../../shared/actions/verdicts.ts';
import type { TaskOptions } from '../../shared/tasks/tasks.ts';
import { shorten } from '../../shared/text.ts';
import { type Chord, onlyMoves, readChords } from '../approval/desktop/chords.ts';
import type { Typing } from '../approval/desktop/lines.ts';
import type { Judgement } from '../approval/gatekeeper.ts';
import type { Asking, Verdict } from '../approval/judge.ts';
import { type Connection, type Gate, type Guard, isBrowser, UNANSWERED } from '../sandbox/gate.ts';
import { isSystemPath } from '../sandbox/system-folders.ts';
import type { Clearance } from '../tools/tool.ts';
import { inTurn } from '../util/waiting.ts';
import type { Consent } from './consent.ts';
import type { Controls } from './controls.ts';
import type { SandboxRules } from './sandbox-rules.ts';
import { NotRun } from './step-results.ts';
import { mayConnect, type Terms, termsFor, UNRESTRICTED } from './terms.ts';

const FETCHERS = /^(curl|wget2?|git-remote-https?)$/;
/** The kernel rounds a process's start down. */
const START_TICK_SECONDS = 0.01;
const DENIED = 'The person denied this connection.';
const WITH_ENTER = 'Approving also covers an Enter straight after it.';
const ENTERS_TYPED: Authority = { by: 'judge', reason: 'You approved entering it, along with the text' };
/** These interrupt, or stay in the terminal's own window. */
const STOPS_OR_STAYS = /^(ctrl\+(c|shift\+c|plus|minus|equal|0))$/;

interface Parts {
  gate: Gate | undefined;
  confines: boolean;
  rules: SandboxRules;
  consent: Consent;
  controls: Controls;
  options(): TaskOptions;
}

/** A command, or a program that came from none. */
interface Source {
  command: string;
  /** Set while the command's step runs. */
  step?: number;
  /** The routine's step that it carries out, or the program that came from no command. */
  index?: number;
  program?: string;
  passes?: Terms['passes'];
  /** The hosts and ports that the person has approved for it. */
  approved: Set<string>;
  /** After one denial it is asked about no more. */
  denied?: boolean;
}

/** Holds the connections that leave a sandbox until each is settled for its command and host. */
export class Connections implements Guard {
  readonly #parts: Parts;
  readonly #byTicket = new Map<string, Source>();
  readonly #byProgram = new Map<string, Source>();
  readonly #inTurn = inTurn();
  readonly #news = new Set<string>();
  /** When each command was entered in a terminal and, if it may connect, the shells that were free to run it. */
  readonly #entered: { at: number; shells?: number[] }[] = [];
  /** The program in which the latest act was allowed to send something. */
  #sender: string | undefined;
  /** Set if the latest act was typing whose card covered an Enter too. */
  #typed: { terminal: string; shown: string[] } | undefined;
  #cards = 0;
  #browserSeen = false;

  constructor(parts: Parts) {
    this.#parts = parts;
    parts.gate?.guardWith(this);
  }

  /** What is typed in a terminal may go to ssh or a database client, whose open connection nothing can hold or stage. */
  async amend(given: Effect, judge: (effect: Effect) => Promise<Judgement>): Promise<Judgement> {
    const judgement = await judge(given);
    const { effect, verdict, enters } = judgement;
    const { gate, options } = this.#parts;
    if ((effect.type !== 'keys' && effect.type !== 'text') || effect.target.place !== 'terminal')
      return judgement;
    if (verdict.decision === 'block' || options().approval.mode === 'never') return judgement;
    const open = gate?.open.find((each) => this.#jobOf(each) && !(each.owner && isBrowser(each.owner)));
    if (!open || (effect.type === 'keys' && readChords(effect.chord).every(isIdleKey))) return judgement;
    const reason = `A command in a terminal is connected to ${addressOf(open)}, so this may run there.`;
    const remote = { risk: 'unknown', reason } as const;

    const typed = this.#typed;
    // It does not count as entering once the line is in doubt, as after a take-over.
    if (enters && isEnter(effect) && typed?.terminal === terminalOf(effect.target)) {
      const isNew = [remote, ...findingsOf(verdict)].some(
        (each) => !typed.shown.some((shown) => each.reason.endsWith(shown)),
      );
      if (!isNew && verdict.decision !== 'ask') return judgement;
      if (!isNew && verdict.decision === 'ask' && !verdict.insists) {
        const authority = { ...ENTERS_TYPED, risks: risksIn(verdict.findings) };
        return { ...judgement, verdict: { decision: 'allow', authority } };
      }
    }
    if (verdict.decision === 'ask' ? !verdict.reviewable : verdict.authority.by !== 'judge') return judgement;
    if (effect.type === 'keys' || /\p{Cc}/u.test(effect.text))
      return { ...judgement, verdict: { decision: 'ask', reason, findings: [remote] } };
    const entered = await judge({ ...effect, text: `${effect.text}\n` });
    const findings = [remote, ...findingsOf(entered.verdict)];
    return {
      ...judgement,
      verdict: { decision: 'ask', reason: `${reason} ${WITH_ENTER}`, findings, coversEnter: true },
    };
  }

  /** For a step that is about to run. */
  clear(
    step: number,
    { effect, verdict, needs, enters }: Judgement,
    index?: number,
    approved?: Asking,
  ): Clearance | undefined {
    const isFree = this.#parts.options().approval.mode === 'never';
    // A line that could not be read ends what the one before it was allowed.
    if (enters || ('target' in effect && verdict.decision === 'ask' && effect.target.place === 'terminal')) {
      const shells = !isFree && mayConnect(verdict) ? this.#parts.gate?.waitingShells() : undefined;
      this.#entered.push({ at: uptime() - START_TICK_SECONDS, shells });
    }
    if (effect.type !== 'none') {
      const agreed = approved ?? (verdict.decision === 'allow' && verdict);
      const sends = 'target' in effect && !enters && !effect.target.place && agreed && mayConnect(agreed);
      this.#sender = sends ? effect.target.program.toLowerCase() : undefined;
      this.#typed =
        'target' in effect && approved?.coversEnter
          ? { terminal: terminalOf(effect.target), shown: approved.findings.map(({ reason }) => reason) }
          : undefined;
    }
    if (effect.type !== 'command' || !needs) return undefined;
    const { passes, ...terms } = isFree ? UNRESTRICTED : termsFor(needs, verdict, this.#parts.confines);
    const ticket = randomUUID();
    this.#byTicket.set(ticket, { command: effect.command, step, index, passes, approved: new Set() });
    let cards = this.#cards;
    return {
      ...terms,
      ticket,
      wasHeld: async () => {
        await this.settled();
        const before = cards;
        cards = this.#cards;
        return cards > before;
      },
    };
  }

  /** Waits for the cards that are open. */
  settled(): Promise<void> {
    return this.#inTurn(async () => {});
  }

  /** Called as a step ends. Gives what Claude has not yet been told. */
  async takeNews(): Promise<string[]> {
    await this.settled();
    for (const source of this.#byTicket.values()) source.step = undefined;
    const news = [...this.#news];
    this.#news.clear();
    return news;
  }

  async admit(connection: Connection): Promise<string | undefined> {
    const { gate, rules, controls, options } = this.#parts;
    const { owner } = connection;
    const blocked = await rules.refusal(connection);
    if (blocked) return blocked;
    if (owner && isBrowser(owner)) {
      this.#browserSeen = true;
      return undefined;
    }
    const source = this.#sourceOf(connection);
    if (source.approved.has(addressOf(connection))) return undefined;
    if (source.denied) return DENIED;
    const free = options().approval.mode === 'never';
    const fetches = source.passes === 'fetches' && FETCHERS.test(basename(owner?.program ?? ''));
    if (source.passes === 'all' || this.#isOfApprovedJob(connection)) return undefined;
    if ((free || fetches || this.#isOfApprovedAct(connection)) && !(await rules.ruleOn(connection, 'ask')))
      return undefined;
    // Browsers give up on requests all the time.
    if (!owner && this.#browserSeen) return UNANSWERED;
    const isPersons = controls.pauseReason === 'takeover' || (controls.signal.aborted && gate?.isPersons());
    if (isPersons && owner && !owner.confined && !owner.ticket) return undefined;
    // A rule may be added while the card waits.
    return (await this.#inTurn(() => this.#ask(source, connection))) ?? rules.refusal(connection);
  }

  /** A terminal's command has no ticket of its own, so it is known by when its shell started it. */
  #jobOf({ owner }: Connection): { shell: number; line: number } | undefined {
    const job = owner?.confined === false ? owner.job : undefined;
    return job && { shell: job.shell, line: this.#entered.findLastIndex(({ at }) => at <= job.start) };
  }

  #isOfApprovedJob(connection: Connection): boolean {
    const job = this.#jobOf(connection);
    return !!job && !!this.#entered[job.line]?.shells?.includes(job.shell);
  }

  /** Approving Send in a mail program covers that program's connections, until the next act. */
  #isOfApprovedAct({ owner }: Connection): boolean {
    if (!owner || owner.confined || this.#parts.controls.signal.aborted) return false;
    return isSystemPath(owner.program) && basename(owner.program).toLowerCase() === this.#sender;
  }

  #sourceOf(connection: Connection): Source {
    const { owner } = connection;
    const job = this.#jobOf(connection);
    const key = JSON.stringify(owner && { ...owner, job });
    // What runs in a terminal has the ticket of the command that opened it.
    const known = (job ? undefined : this.#byTicket.get(owner?.ticket ?? '')) ?? this.#byProgram.get(key);
    if (known) return known;
    const source = {
      command: owner?.commandLine || 'an unknown program',
      program: owner?.program,
      approved: new Set<string>(),
    };
    this.#byProgram.set(key, source);
    return source;
  }

  async #ask(source: Source, connection: Connection): Promise<string | undefined> {
    const address = addressOf(connection);
    if (source.approved.has(address)) return undefined;
    if (source.denied) return DENIED;
    const { consent, rules } = this.#parts;
    const { index, program } = source;
    const insists = consent.cover && (await rules.ruleOn(connection, 'ask'));
    const matter = { type: 'connection', index, program, address } as const;
    if (!insists && (await consent.covers(matter))) return undefined;
    const command = `“${shorten(source.command, 200)}”`;
    const reason = `It is running, and waits to connect to ${address}. Deskhand cannot see what it would send.`;
    this.#cards++;
    try {
      await consent.ask({
        step: source.step,
        title: `Connect to ${address}`,
        summary: `Let ${command} connect to ${address}`,
        reason,
        findings: [{ risk: 'sends', reason }],
        connects: { address, program },
        about: insists ? undefined : [matter],
      });
      source.approved.add(address);
      return undefined;
    } catch (error) {
      source.denied = error instanceof NotRun;
      const who = source.denied ? 'The person denied' : 'The person could not be asked about';
      this.#news.add(`${who} the connection from ${command} to ${address}, so nothing was sent there.`);
      return source.denied ? DENIED : UNANSWERED;
    }
  }
}

function isIdleKey(chord: Chord): boolean {
  return onlyMoves(chord) || STOPS_OR_STAYS.test(chord.name);
}

function isEnter(effect: Typing): boolean {
  return effect.type === 'text'
    ? effect.text === '\n'
    : effect.repeat === 1 && effect.chord.join('+') === 'Return';
}

const terminalOf = ({ program, bounds }: Target): string => JSON.stringify([program, bounds]);
const findingsOf = (verdict: Verdict): Finding[] => (verdict.decision === 'ask' ? verdict.findings : []);

function addressOf({ host, port }: Connection): string {
  return `${host.includes(':') ? `[${host}]` : host}:${port}`;
}
