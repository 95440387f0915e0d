import { stripVTControlCharacters } from 'node:util';
import { changePath, markPath, ringRadius } from '../../../shared/actions/marks.ts';
import type { Rect } from '../../../shared/geometry.ts';
import type { PictureRef } from '../../../shared/pictures.ts';
import type { Mismatch } from '../../../shared/routines/routines.ts';
import type { Step, TimelineEntry } from '../../../shared/sessions/timeline.ts';
import { showInvisible } from '../../../shared/text.ts';
import { STATUS_LABELS, statusLabel } from '../../../shared/wording/labels.ts';
import {
  clock,
  decisionOf,
  isRisky,
  pictureAfter,
  resultText,
  riskLabels,
  stepDetail,
} from '../../../shared/wording/steps.ts';
import type { Figure, Gallery } from './gallery.ts';
import { type Html, html, markdown } from './html.ts';

/** Longer text is folded away. */
const OPEN_LINES = 12;
const OPEN_LENGTH = 1200;

/** The window speaks to the person who gave the task; a report speaks of them. */
export function ofThePerson(text: string): string {
  return text.replace(/(^| · )You (?=approved|denied|edited|paused|took)/g, '$1The person ');
}

function block(label: string, text: string, content: Html | Html[] = html`${text}`): Html | undefined {
  if (!text.trim()) return undefined;
  const open = text.length <= OPEN_LENGTH && text.split('\n').length <= OPEN_LINES;
  return html`<details${open && ' open'}><summary>${label}</summary><pre>${content}</pre></details>`;
}

function diffBlock(diff: string): Html | undefined {
  const lines = diff
    .slice(Math.max(0, diff.search(/^@@/m)))
    .trimEnd()
    .split(/\r?\n/);
  const marked = lines.map((line) => {
    const text = showInvisible(line);
    if (line.startsWith('+')) return html`<ins>${text}\n</ins>`;
    return line.startsWith('-') ? html`<del>${text}\n</del>` : html`${text}\n`;
  });
  return block('Change', lines.join('\n'), marked);
}

function textsOf(step: Step): (Html | undefined)[] {
  const { kind, text = '', summary, diff } = step.description;
  const { view, outcome } = step.finished ?? {};
  const change = view?.type === 'edit' ? view.diff : diff;
  if (change) return [diffBlock(change)];
  const given = summary.includes(text)
    ? undefined
    : block(kind === 'shell' ? 'Command' : 'Text', showInvisible(text));
  if (view?.type === 'terminal')
    return [given, block('Output', stripVTControlCharacters(view.output).trimEnd())];
  if (view?.type === 'page')
    return [given, block('Page', [view.url, view.text].filter(Boolean).join('\n\n'))];
  if (view?.type === 'text') return [given, block('Result', view.text)];
  return [given, outcome === 'failed' ? block('What went wrong', resultText(step)) : undefined];
}

function figuresOf(step: Step): Figure[] {
  const { before, finished } = step;
  const { mark } = step.description;
  const after = pictureAfter(step);
  const figures: Figure[] = [];
  if (before && mark) {
    const drawing = { path: markPath(mark, ringRadius(before)), dashed: false };
    figures.push({ picture: before, caption: 'Before, with the target marked', drawing });
  }
  if (after && finished?.changed && after.hash === finished.picture?.hash) {
    const drawing = { path: changePath(finished.changed, after), dashed: true };
    figures.push({ picture: after, caption: 'After, with the change outlined', drawing });
  } else if (after) {
    figures.push({
      picture: after,
      caption: finished?.changed === null ? 'After: nothing changed' : 'After',
    });
  }
  return figures;
}

async function stepHtml(step: Step, gallery: Gallery | undefined): Promise<Html> {
  const risky = isRisky(step);
  const { text, tone } = risky ? decisionOf(step) : stepDetail(step, 'over');
  const figures = gallery ? await Promise.all(figuresOf(step).map(gallery.figure)) : [];
  return html`<article id="step-${step.number}" class="step${risky && ' risky'}">
<span class="number">${step.number}</span><h3>${showInvisible(step.description.summary)}</h3><span class="time">${clock(step.elapsedMs)}</span>
<div class="body"><p class="detail ${tone}">${riskLabels(step).map((label) => html`<span class="chip attention">${label}</span> `)}${ofThePerson(text)}</p>
${textsOf(step)}${figures.length > 0 && html`<div class="figures">${figures}</div>`}</div></article>\n`;
}

export async function mismatchHtml(mismatch: Mismatch, gallery: Gallery | undefined): Promise<Html> {
  const { index, title, expected, found, expectedPicture, expectedArea, actualPicture } = mismatch;
  const side = async (label: string, words: string, picture?: PictureRef, area?: Rect): Promise<Html> => {
    const drawing = picture && area && { path: changePath(area, picture), dashed: false };
    const caption = `The screen as ${label.toLowerCase()}`;
    const figure = picture && (await gallery?.figure({ picture, caption, drawing }));
    return html`<div class="side"><p><strong>${label}</strong> ${showInvisible(words)}.</p>${figure}</div>`;
  };
  const sides = await Promise.all([
    side('Expected', expected, expectedPicture, expectedArea),
    side('Found', found, actualPicture),
  ]);
  return html`<article class="card mismatch"><h3 class="attention">Step ${index + 1} of the routine differed</h3>
<p>${showInvisible(title)}</p><div class="figures">${sides}</div></article>\n`;
}

function said(who: string, words: Html): Html {
  return html`<div class="said"><p class="label">${who}</p>${words}</div>\n`;
}

export function prose(text: string): Html {
  return html`<p class="prose" dir="auto">${text.trim()}</p>`;
}

function marker(text: string, tone = 'plain'): Html {
  return html`<p class="marker ${tone}" dir="auto">${text}</p>\n`;
}

/** `latest` says that the entry is the ending whose answer heads the report. */
export async function entryHtml(
  entry: TimelineEntry,
  latest: boolean,
  agent: string,
  gallery: Gallery | undefined,
): Promise<Html> {
  switch (entry.type) {
    case 'step':
      return stepHtml(entry, gallery);
    case 'commentary':
      return html`<div class="commentary">${markdown(entry.text)}</div>\n`;
    case 'person_said':
      return said('The person said', prose(entry.text));
    case 'question_asked':
      return said(`${agent} asked`, prose(entry.question));
    case 'question_closed':
      return said('The person replied', prose(entry.reply ?? ''));
    case 'notice':
      return marker(entry.text, entry.level === 'warning' ? 'attention' : 'plain');
    case 'paused':
      return marker(ofThePerson(entry.message) || STATUS_LABELS.paused);
    case 'session_resumed':
      return marker('Continued');
    case 'session_interrupted':
      return marker(STATUS_LABELS.interrupted, 'attention');
    case 'session_ended': {
      const words = entry.answer || entry.problem?.cause;
      return latest || !words ? marker(statusLabel(entry)) : said(statusLabel(entry), markdown(words));
    }
  }
}
