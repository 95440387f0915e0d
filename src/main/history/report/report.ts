import { createHash } from 'node:crypto';
import { problemText } from '../../../shared/problem.ts';
import type { SessionSummary } from '../../../shared/sessions/summary.ts';
import {
  advanceTimeline,
  type Step,
  stepsOf,
  type Timeline,
  type TimelineEntry,
} from '../../../shared/sessions/timeline.ts';
import { agentOf } from '../../../shared/tasks/tasks.ts';
import { counted, formatCost, formatDuration, showInvisible } from '../../../shared/text.ts';
import { desktopLabel, statusLabel } from '../../../shared/wording/labels.ts';
import { decisionOf, isRisky, riskLabels, rowsOf } from '../../../shared/wording/steps.ts';
import type { ExportSource } from '../source.ts';
import { entryHtml, mismatchHtml, ofThePerson, prose } from './entries.ts';
import { openGallery } from './gallery.ts';
import { type Html, html, markdown } from './html.ts';
import { STYLE } from './style.ts';

/** How many entries have their pictures read at the same time. */
const AT_ONCE = 8;
const ASKING = { every: 'Every action', risky: 'Risky actions', never: 'Nothing' };
const CHANGES = { made: 'New', changed: 'Changed', deleted: 'Deleted' };
const WHEN = new Intl.DateTimeFormat('en-GB', {
  day: 'numeric',
  month: 'long',
  year: 'numeric',
  hour: '2-digit',
  minute: '2-digit',
  timeZoneName: 'short',
});

function head(title: string): string {
  const hash = createHash('sha256').update(STYLE).digest('base64');
  const policy = `default-src 'none'; img-src data:; style-src 'sha256-${hash}'; base-uri 'none'; form-action 'none'`;
  return `<!doctype html>
<html lang="en-GB"><head><meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
${html`<title>${title}</title>`.text}
<style>${STYLE}</style></head><body>\n`;
}

function modelWords({ options }: SessionSummary, { handover }: Timeline): string {
  if (!options.routine) return options.model;
  if (!handover) return 'None: a replay';
  return `${options.model}, ${handover.scope === 'rest' ? 'which took over from a replay' : 'for some steps of a replay'}`;
}

function heading(summary: SessionSummary, timeline: Timeline, modes: string[]): Html {
  const { request } = timeline;
  const { title, status, options } = summary;
  const tone = status === 'done' ? 'good' : status === 'failed' ? 'bad' : 'attention';
  const facts = {
    Time: formatDuration(summary.activeMs),
    Cost: summary.cost === null ? 'Unknown' : formatCost(summary.cost, summary.estimated),
    Steps: summary.steps.toLocaleString('en'),
    'Asked before': modes.join(', then '),
    Desktop: desktopLabel(options.desktop),
    Model: modelWords(summary, timeline),
  };
  const label =
    status === 'waiting' ? `Waiting for ${request ? 'approval' : 'a reply'}` : statusLabel(summary);
  return html`<header><p class="label">Deskhand report</p><h1 dir="auto">${title}</h1>
<p class="muted"><span class="chip ${tone}">${label}</span> Started ${WHEN.format(summary.startedAt)}</p>
<dl>${Object.entries(facts).map(([name, value]) => html`<div><dt>${name}</dt><dd>${value}</dd></div>`)}</dl></header>\n`;
}

function section(title: string, body: Html | false | undefined): Html | undefined {
  return body ? html`<section><h2>${title}</h2><div class="card">${body}</div></section>\n` : undefined;
}

function answer({ ending }: Timeline): Html | undefined {
  if (!ending || !(ending.answer || ending.problem || ending.check)) return undefined;
  const { problem, check } = ending;
  const verdict =
    check &&
    html`<p><span class="chip ${check.passed ? 'good' : 'bad'}">${check.passed ? 'Check passed' : 'Check did not pass'}</span> <bdi>${check.evidence}</bdi></p>`;
  return html`${problem && prose(problemText(problem))}${verdict}${!problem && ending.answer && markdown(ending.answer)}`;
}

function riskyActions(steps: Step[]): Html {
  const rows = steps.filter(isRisky).map((step) => {
    const { text, tone } = decisionOf(step);
    return html`<tr><td><a href="#step-${step.number}">Step&nbsp;${step.number}</a></td>
<td>${showInvisible(step.description.summary)}<p class="detail">${riskLabels(step).join(', ')}</p></td><td class="${tone}">${ofThePerson(text)}</td></tr>`;
  });
  if (rows.length === 0) return html`<p class="muted">No action was judged risky, denied or blocked.</p>`;
  return html`<table class="risks"><thead><tr><th>Step</th><th>Action</th><th>Decision</th></tr></thead><tbody>${rows}</tbody></table>`;
}

/** The work folder's changes, and the editor's outside it. */
function filesChanged({ files, summary }: Timeline, steps: Step[]): Html | undefined {
  const changes = new Map<string, string>();
  for (const { finished, undone } of steps) {
    if (finished?.view?.type !== 'edit' || undone) continue;
    const { path } = finished.view;
    const inside = summary.workFolder && path.startsWith(`${summary.workFolder}/`);
    changes.set(inside ? path.slice(summary.workFolder.length + 1) : path, 'Edited');
  }
  for (const { path, change } of files?.files ?? []) changes.set(path, CHANGES[change]);
  if (changes.size === 0) return undefined;
  const items = [...changes].map(
    ([path, change]) => html`<li><span class="chip">${change}</span> <bdi>${showInvisible(path)}</bdi></li>`,
  );
  const more =
    files && files.more > 0 && html`<li class="muted">and ${counted(files.more, 'more file')}</li>`;
  return html`<ul class="files">${items}${more}</ul>`;
}

/** One page that needs nothing else, and that runs and fetches nothing. */
export async function* htmlReport(source: ExportSource): AsyncGenerator<string> {
  const { summary, events } = source;
  const timeline = advanceTimeline(undefined, events) ?? { summary, entries: [], seq: 0 };
  const steps = stepsOf(timeline);
  const gallery = openGallery(source);
  const modes = events
    .flatMap((event) => ('options' in event ? ASKING[event.options.approval.mode] : []))
    .filter((mode, index, all) => mode !== all[index - 1]);

  yield head(summary.title);
  yield html`${heading(summary, timeline, modes)}<main>${[
    section('Task', summary.task.trim() !== summary.title && prose(summary.task)),
    section('Answer', answer(timeline)),
    section('Risky actions', riskyActions(steps)),
    section('Files changed', filesChanged(timeline, steps)),
  ]}<section class="steps"><h2>Step by step</h2>\n`.text;
  const rows = rowsOf(timeline.entries);
  // The timeline has only a line for each, and the report has room for both sides.
  const mismatches = new Map(
    events.flatMap((event) => (event.type === 'routine_mismatch' ? [[event.seq, event]] : [])),
  );
  const rowHtml = (row: TimelineEntry): Promise<Html> => {
    const mismatch = mismatches.get(row.seq);
    return mismatch
      ? mismatchHtml(mismatch, gallery)
      : entryHtml(row, row === timeline.ending, agentOf(summary.options), gallery);
  };
  for (let start = 0; start < rows.length; start += AT_ONCE) {
    const batch = rows.slice(start, start + AT_ONCE);
    yield html`${await Promise.all(batch.map(rowHtml))}`.text;
  }
  const pictures = gallery
    ? gallery.shrunk && 'Pictures were made smaller to fit.'
    : 'Pictures were left out.';
  yield html`</section></main><footer>Session ${summary.id}, exported ${WHEN.format()}. ${pictures}</footer></body></html>\n`
    .text;
}
