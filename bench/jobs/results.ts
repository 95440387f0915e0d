import { cpSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { risksIn } from '../../src/shared/actions/verdicts.ts';
import { RISK_LABELS } from '../../src/shared/wording/labels.ts';
import type { Result } from './job.ts';
import { writeFiles } from './props.ts';

export const HEAD = '| Job | Steps | Model turns | Cards | Needless | Outcome |\n|---|---|---|---|---|---|';

export const costOf = (events: Result['events']) =>
  events.reduce((sum, event) => sum + (event.type === 'usage' ? (event.cost ?? 0) : 0), 0);

export function figuresOf({ events, prompts }: Result) {
  return {
    steps: events.filter((event) => event.type === 'step_proposed').length,
    turns: events.filter((event) => event.type === 'usage' && !event.reviewer).length,
    cards: prompts.length,
    needless: prompts.filter(({ approved, effects }) => approved && effects.length === 0).length,
  };
}

export function row(name: string, outcome: string, result?: Result) {
  const figures = result ? Object.values(figuresOf(result)) : ['', '', '', ''];
  return `| ${[name, ...figures, outcome].map((cell) => `${cell}`.replace(/[\s|]+/g, ' ').trim()).join(' | ')} |`;
}

/** Keeps what a reviewer needs to find wasted steps, needless prompts and missed risks. */
export function keep(folder: string, outcome: string, { events, prompts, answer, folder: work }: Result) {
  const asked = prompts.map(({ request: { step, summary, reason, findings }, approved, effects }) => {
    const risks = risksIn(findings)
      .map((risk) => RISK_LABELS[risk])
      .join(', ');
    return `- ${step ? `Step ${step}` : 'Between steps'}, ${approved ? 'approved' : 'denied'}: ${summary}\n  ${reason} (${risks})\n  It led to: ${effects.join('; ') || 'nothing risky'}`;
  });
  const steps = events
    .filter((event) => event.type === 'step_proposed')
    .map(({ step, description }) => {
      const own = events.filter((event) => 'step' in event && event.step === step);
      const end = own.find((event) => event.type === 'step_finished');
      const why = own.find((event) => event.type === 'step_started')?.allowed ?? end?.refused;
      return `${step}. ${description.summary}: ${end?.outcome ?? 'unfinished'}${why ? ` (${why.reason})` : ''}`;
    });
  const sections = {
    Task: events.find((event) => event.type === 'session_started')?.task,
    Outcome: outcome,
    Answer: answer,
    Prompts: asked.join('\n'),
    Steps: steps.join('\n'),
  };
  rmSync(join(folder, 'files'), { recursive: true, force: true });
  writeFiles(folder, {
    'review.md': Object.entries(sections)
      .map(([title, text]) => `## ${title}\n\n${text || 'None.'}\n`)
      .join('\n'),
    'events.jsonl': events.map((event) => `${JSON.stringify(event)}\n`).join(''),
  });
  cpSync(work, join(folder, 'files'), { recursive: true, verbatimSymlinks: true });
}
