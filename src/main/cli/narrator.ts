import { problemText } from '../../shared/problem.ts';
import { SAMPLE_ID } from '../../shared/routines/routines.ts';
import { asksClaude } from '../../shared/routines/step-words.ts';
import type { EventOf, ShownEvent } from '../../shared/sessions/events.ts';
import { turnWords } from '../../shared/sessions/replay-notices.ts';
import type { StagedChanges } from '../../shared/sessions/staged.ts';
import { advanceSummary, type SessionSummary, startSummary } from '../../shared/sessions/summary.ts';
import { agentOf } from '../../shared/tasks/tasks.ts';
import { counted, formatCost, formatDuration, indent, shorten, showInvisible } from '../../shared/text.ts';
import { desktopLabel, OUTCOME_LABELS, RISK_LABELS, statusLabel } from '../../shared/wording/labels.ts';
import { outgoingText } from '../../shared/wording/outgoing.ts';
import { changeDetails } from '../../shared/wording/staged.ts';

const OUTPUT_LINES = 12;

/** Puts a session's events into words for a terminal, one after another. */
export class Narrator {
  #summary: SessionSummary | undefined;
  #proposed: EventOf<'step_proposed'> | undefined;
  #askedInReplay = false;

  /** For a session that is being continued, give its summary so far. */
  constructor(summary?: SessionSummary) {
    this.#summary = summary;
  }

  get #agent(): string {
    return agentOf(this.#summary?.options);
  }

  /** Gives undefined for an event that needs no words. */
  tell(event: ShownEvent): string | undefined {
    if (event.type === 'session_started') this.#summary = startSummary(event);
    else if (this.#summary) this.#summary = advanceSummary(this.#summary, event);
    switch (event.type) {
      case 'session_started':
        return `Session ${event.session} · ${desktopLabel(event.options.desktop)}\n${indent(event.task, '> ')}\n`;
      case 'session_resumed':
        return `Session ${event.session} goes on.`;
      case 'person_said':
        return indent(event.text, '> ');
      case 'commentary':
        return event.text;
      case 'notice':
        return `Note: ${event.text}`;
      case 'retry_scheduled':
        return `${event.cause} Trying again in ${formatDuration(Math.max(1000, event.until - event.at))}.`;
      case 'step_proposed':
        this.#proposed = event;
        return `${String(event.step).padStart(3)}. ${showInvisible(event.description.title)}`;
      case 'approval_requested':
        this.#askedInReplay ||=
          this.#proposed?.routineStep !== undefined && event.findings.every(({ risk }) => risk !== 'pays');
        return undefined;
      case 'approval_answered':
        return indent(
          `${event.decision === 'approve' ? 'Approved' : 'Denied'}${event.note ? `: ${event.note}` : '.'}`,
          '     ',
        );
      case 'step_finished':
        return finishedText(event);
      case 'question_asked':
        return `${this.#agent} asks: ${event.question}`;
      case 'question_closed':
        return event.reply ? indent(event.reply, '> ') : undefined;
      case 'paused':
        return `Paused. ${event.message}`;
      case 'files_changed': {
        const left = event.unapplied
          ? [`\n${counted(event.unapplied, 'change')} not applied. See “deskhand changes ${event.session}”.`]
          : [];
        if (event.files.length === 0) return left[0];
        const lines = event.files.map(({ change, path }) => `  ${change.padEnd(8)}${path}`);
        const more = event.more > 0 ? [`  and ${event.more} more`] : [];
        return [`\nFiles in ${this.#summary?.workFolder}:`, ...lines, ...more, ...left].join('\n');
      }
      case 'routine_started':
        return `A replay of ${counted(event.routine.steps.length, 'step')}. ${asksClaude(event.routine) ? 'Only those that ask Claude use the model.' : 'They run with no model involved.'}`;
      case 'routine_mismatch':
        return [
          `\nStep ${event.index + 1} of the routine differs: ${event.title}`,
          `  Expected: ${event.expected}`,
          `  Found:    ${event.found}`,
        ].join('\n');
      case 'routine_handover':
        return event.scope === 'step'
          ? `Claude does step ${event.index + 1} of the routine.`
          : 'Claude takes over.';
      case 'routine_read':
        return indent(turnWords(event), '     ');
      case 'routine_step_settled':
        if (event.by === 'condition') return indent(turnWords(event), '     ');
        return event.by === 'person'
          ? `Step ${event.index + 1} of the routine is left out.`
          : 'The replay goes on.';
      case 'session_ended':
        return this.#endText(event);
      case 'session_interrupted':
        return `\nInterrupted. ${this.#goOn(event.session)}`.trimEnd();
      default:
        return undefined;
    }
  }

  /** All that the person needs in order to answer a request. */
  card(request: EventOf<'approval_requested'>): string {
    const { text: own, diff } = (request.step !== undefined && this.#proposed?.description) || {};
    const text = request.sends?.map(outgoingText).join('\n') ?? own;
    const [worst, ...others] = request.findings;
    const lines = [
      `${showInvisible(request.summary).replaceAll('\n', '⏎')}?`,
      ...(request.changes ? [changesText(request.changes)] : []),
      ...((diff ?? text) ? [indent(showInvisible(diff ?? text ?? '').replace(/\n$/, '⏎'), '| ')] : []),
      showInvisible(worst ? `${RISK_LABELS[worst.risk]}: ${request.reason}` : request.reason),
      ...others.map(({ risk, reason }) => showInvisible(`${RISK_LABELS[risk]}: ${reason}`)),
      ...(request.next.length > 0 ? [`Then: ${showInvisible(request.next.join('; '))}`] : []),
    ];
    return indent(lines.join('\n'), '     ');
  }

  #goOn(session: string): string {
    return this.#summary?.options.clientDrives ? '' : `Go on with “deskhand resume ${session}”.`;
  }

  #endText({ status, answer, problem, check, session, outputs = {} }: EventOf<'session_ended'>): string {
    const { steps = 0, activeMs = 0, cost = null, options } = this.#summary ?? {};
    const label = statusLabel({ status, problem });
    const verdict = check
      ? `${check.passed ? 'passed' : 'did not pass'}: ${check.evidence}`
      : 'did not pass: there was no verdict.';
    const { routine, approval } = options ?? {};
    const couldBeApproved = this.#askedInReplay && approval?.mode === 'risky' && routine?.id !== SAMPLE_ID;
    return [
      '',
      problem ? problemText(problem) : answer,
      ...Object.entries(outputs).map(
        ([name, text]) => `${name}: ${showInvisible(text).replaceAll('\n', '\n  ')}`,
      ),
      (check || options?.check) && `The check ${verdict}`,
      `${label} · ${counted(steps, 'step')} · ${formatDuration(activeMs)} · ${formatCost(cost, this.#summary?.estimated)}`,
      (problem || status === 'stopped') && this.#goOn(session),
      couldBeApproved && 'To approve its steps beforehand, use “deskhand routine approve”.',
    ]
      .filter((line, index) => index === 0 || line)
      .join('\n');
  }
}

function finishedText({ outcome, result, view }: EventOf<'step_finished'>): string | undefined {
  if (view?.type === 'terminal') {
    const lines = view.output
      .trimEnd()
      .split('\n')
      .filter((line, _, all) => line || all.length > 1);
    const shown = lines.slice(0, OUTPUT_LINES).map((line) => line.slice(0, 300));
    if (lines.length > OUTPUT_LINES) shown.push(`… ${counted(lines.length - OUTPUT_LINES, 'more line')}`);
    if (view.exitCode !== 0) shown.push(view.exitCode === null ? 'cut off' : `exit ${view.exitCode}`);
    return shown.length > 0 ? indent(shown.join('\n'), '     | ') : undefined;
  }
  if (outcome === 'done' || outcome === 'denied') return undefined;
  const said = result.flatMap((part) => (part.type === 'text' ? [part.text] : [])).join(' ');
  const explained = said && outcome !== 'skipped' && outcome !== 'unknown';
  return `     ${OUTCOME_LABELS[outcome]}${explained ? `: ${shorten(said, 400)}` : '.'}`;
}

export function changesText({ rows, more }: StagedChanges): string {
  const lines = rows.flatMap((row) => [
    `  ${row.change.padEnd(8)}${showInvisible(row.path).replaceAll('\n', '⏎')}  (${changeDetails(row)})`,
    ...(row.conflict ? ['    Conflict: you changed it meanwhile, so it is not applied with the rest.'] : []),
    ...(row.diff
      ? [indent(showInvisible(row.diff.slice(row.diff.indexOf('\n@@') + 1).trimEnd()), '    | ')]
      : []),
  ]);
  return [...lines, ...(more > 0 ? [`  and ${more} more`] : [])].join('\n');
}
