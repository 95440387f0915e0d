import { isUtf8 } from 'node:buffer';
import type { Picture, PictureRef } from '../../shared/pictures.ts';
import type { BodyOf } from '../../shared/sessions/events.ts';
import type { StagedChange, StagedChanges } from '../../shared/sessions/staged.ts';
import { counted } from '../../shared/text.ts';
import { drawPages, readDocument } from '../documents/documents.ts';
import { containerOf, isDocument } from '../documents/formats.ts';
import type { DocumentFile } from '../documents/model.ts';
import { isCredential } from '../files/sensitive-paths.ts';
import { setAsideNotice } from '../files/staging/listing.ts';
import type { Held, Settlement } from '../files/staging/settle.ts';
import { isFile } from '../files/staging/sorting.ts';
import { digestIn } from '../files/work/baseline.ts';
import { type Entry, readable, readHead } from '../files/work/tree.ts';
import type { SecretSet } from '../secrets/secret-set.ts';
import { unifiedDiff } from '../tools/editor/diff.ts';
import { imageType, pictureOf } from '../tools/editor/image.ts';

export const MOST_ROWS = 200;
const MOST_PREVIEWS = 50;
const MOST_TEXT_BYTES = 2 ** 20;
const MOST_PICTURE_BYTES = 20 * 2 ** 20;
const MOST_DIFF_LENGTH = 20_000;
const PREVIEW = { longEdge: 480, tokens: 400, perRequest: 1 };
const MOST_NAMED = 30;
/** For all the documents of one list, since the card waits for them. */
const DOCUMENTS_MS = 15_000;

export interface RowMeans {
  secrets: SecretSet;
  /** Without it, pictures are left out. */
  putPicture?(picture: Picture): Promise<PictureRef>;
}

type Timed = RowMeans & { signal: AbortSignal };

export const pathOfRow = ({ area, path }: Held): string =>
  (area.desktop ? '~/' : area.carried ? `${area.root}/` : '') + readable(path);

/** The rows as a person is shown them, with those that are easiest to overlook first. */
export async function describeRows(held: Held[], means: RowMeans, most = MOST_ROWS): Promise<StagedChanges> {
  const rank = (row: Held): number => (row.conflict ? 0 : reasonOf(row) === 'loses' ? 2 : 1);
  const sorted = held.toSorted((a, b) => rank(a) - rank(b) || (pathOfRow(a) < pathOfRow(b) ? -1 : 1));
  const rows: StagedChange[] = [];
  const timed = { ...means, signal: AbortSignal.timeout(DOCUMENTS_MS) };
  for (const row of sorted.slice(0, most)) rows.push(await describe(row, timed, rows.length < MOST_PREVIEWS));
  return { rows, more: held.length - rows.length };
}

export function reasonOf({ changes }: Held): StagedChange['reason'] {
  return (['runs', 'permissions', 'loses'] as const).find((each) =>
    changes.some(({ concern }) => concern === each),
  );
}

async function describe(row: Held, means: Timed, preview: boolean): Promise<StagedChange> {
  const { id, conflict, fault, changes, area, layer } = row;
  const path = means.secrets.redact(pathOfRow(row));
  const own = changes.find((change) => change.path === row.path);
  const change = !own || (own.real && own.staged) ? 'changed' : own.real ? 'deleted' : 'made';
  const facts = { id, path, change, reason: reasonOf(row), conflict, fault } as const;
  if (!own || changes.length > 1)
    return { ...facts, files: changes.filter(({ real, staged }) => isFile(real) || isFile(staged)).length };

  // A key's text would go into the session's record.
  const shown = preview && !isCredential(`/${pathOfRow(row)}`);
  const [real, staged] = await Promise.all([
    own.real && versionOf(area.root, row.path, own.real, shown && means),
    own.staged && versionOf(layer, row.path, own.staged, shown && means),
  ]);
  const sides = [real, staged].map((side) => (side ? side.text : null));
  const [before = null, after = null] = sides.map((text) =>
    typeof text === 'string' ? { real: text, text } : null,
  );
  const diff =
    sides.includes(undefined) || (sides[0] ?? '') === (sides[1] ?? '')
      ? undefined
      : unifiedDiff(path, before, after).diff;
  return { ...facts, real: real?.version, staged: staged?.version, diff: diff && shortened(diff) };
}

async function versionOf(root: string, path: string, { kind, size, mode }: Entry, means: Timed | false) {
  const found: { version: NonNullable<StagedChange['real']>; text?: string } = {
    version: { kind, size, mode },
  };
  if (!means || kind === 'folder' || size > MOST_PICTURE_BYTES) return found;
  try {
    if (kind === 'link')
      return { ...found, text: `A link to ${readable(await digestIn(root, path, kind))}\n` };
    const bytes = await readHead(root, path, size);
    if (imageType(bytes))
      found.version.picture = await means.putPicture?.((await pictureOf(bytes, path, PREVIEW)).picture);
    else if (isDocument({ bytes, name: path })) {
      const [text, picture] = await documentShown({ bytes, name: path }, means);
      return { text, version: { ...found.version, picture } };
    } else if (size <= MOST_TEXT_BYTES && isUtf8(bytes) && !bytes.includes(0))
      found.text = means.secrets.redact(`${bytes}`);
  } catch {
    // It is listed all the same, by its name and size.
  }
  return found;
}

/** The text is all of it or nothing, since a diff of the start would hide a later change. */
function documentShown(file: DocumentFile, means: Timed) {
  async function text(): Promise<string | undefined> {
    const { parts, count } = await readDocument(
      file,
      { range: [1, Infinity], maxLength: MOST_TEXT_BYTES },
      means,
    );
    return parts.length < count ? undefined : parts.map((part) => `[${part.title}]\n${part.text}\n`).join('');
  }
  async function firstPage(): Promise<PictureRef | undefined> {
    if (!means.putPicture || containerOf(file) !== 'pdf') return undefined;
    const [page] = await drawPages(file, { pages: [1], longEdge: PREVIEW.longEdge }, means);
    return page && means.putPicture((await pictureOf(page.png, file.name, PREVIEW)).picture);
  }
  return Promise.all([text(), firstPage()]);
}

function shortened(diff: string): string {
  if (diff.length <= MOST_DIFF_LENGTH) return diff;
  const rest = diff.slice(MOST_DIFF_LENGTH).split('\n').length;
  return `${diff.slice(0, MOST_DIFF_LENGTH)}\n\\ Too long to show: ${counted(rest, 'line')} of this change left out\n`;
}

function named(rows: Held[]): string {
  const more = rows.length > MOST_NAMED ? ` and ${rows.length - MOST_NAMED} more` : '';
  return (
    rows
      .slice(0, MOST_NAMED)
      .map((row) => JSON.stringify(pathOfRow(row)))
      .join(', ') + more
  );
}

/** What came of the person's choice, for them and for Claude. */
export function choiceNotice({ applied, discarded, waiting, setAside }: Settlement): BodyOf<'notice'> {
  const parts = [
    [applied, 'applied', `I applied your changes to ${named(applied)}.`],
    [discarded, 'discarded', `I discarded your changes to ${named(discarded)}, so those are as they were.`],
    [
      waiting,
      'not applied',
      `I have not applied your changes to ${named(waiting)}. You still see them, but my own files are as they were.`,
    ],
  ] as const;
  const said = parts.filter(([rows]) => rows.length > 0);
  const counts = said.map(([rows, what]) => `${counted(rows.length, 'change')} ${what}`).join(', ');
  return {
    type: 'notice',
    level: 'info',
    text: `${counts || 'No change was left'}.${setAside ? ` ${setAsideNotice(setAside).text}` : ''}`,
    forClaude: said.map(([, , words]) => words).join(' ') || undefined,
  };
}
