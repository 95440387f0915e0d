import './change-list.css';
import { useState } from 'react';
import { hasDocumentName } from '../../../shared/documents.ts';
import type { StagedChange, StagedChanges } from '../../../shared/sessions/staged.ts';
import { showInvisible } from '../../../shared/text.ts';
import { CHANGE_LABELS, CONFLICT_WARNING, changeDetails } from '../../../shared/wording/staged.ts';
import { api } from '../../bridge.ts';
import { attempt } from '../../stores/messages.ts';
import { Picture } from '../../widgets/picture.tsx';
import { CHANGE_TONES } from '../../widgets/tones.ts';
import { Diff } from '../stage/diff.tsx';

/** Which rows are ticked. A conflict is only if the person ticks it. */
export function useTicks(changes: StagedChanges | undefined) {
  const [turned, setTurned] = useState<ReadonlySet<string>>(new Set());
  const rows = changes?.rows ?? [];
  const ticked = rows.filter(({ id, conflict }) => conflict === turned.has(id)).map(({ id }) => id);
  const untouched = !rows.some(({ id }) => turned.has(id));
  return {
    ticked,
    untouched,
    /** Untouched, the choice takes in the rows that are not listed. */
    count: ticked.length + (untouched ? (changes?.more ?? 0) : 0),
    turn: (id: string) => setTurned(turned.symmetricDifference(new Set([id]))),
  };
}

interface Props {
  session: string;
  changes: StagedChanges;
  /** Unset where the rows can only be read. */
  ticks?: ReturnType<typeof useTicks>;
}

export function ChangeList({ session, changes: { rows, more }, ticks }: Props) {
  const [open, setOpen] = useState(rows.find(hasPreview)?.id);
  return (
    <ul className="change-list" aria-label="Staged changes">
      {rows.map((row) => {
        const { id, path, change, conflict, staged } = row;
        const name = showInvisible(path);
        return (
          <li key={id}>
            <div className="change-row">
              {/* biome-ignore lint/a11y/noLabelWithoutControl: it has its box wherever there is a choice */}
              <label>
                {ticks && (
                  <input
                    type="checkbox"
                    checked={ticks.ticked.includes(id)}
                    onChange={() => ticks.turn(id)}
                  />
                )}
                <span className="chip" data-tone={CHANGE_TONES[change]}>
                  {CHANGE_LABELS[change]}
                </span>
                <bdi className="change-path">{name}</bdi>
              </label>
              <span className="hint grow">{changeDetails(row)}</span>
              {hasPreview(row) && (
                <button
                  type="button"
                  className="button small quiet"
                  aria-expanded={open === id}
                  aria-label={`${open === id ? 'Hide' : 'Show'} the change to ${name}`}
                  onClick={() => setOpen(open === id ? undefined : id)}
                >
                  {open === id ? 'Hide' : 'Show'}
                </button>
              )}
              {/* A document's preview leaves out its formatting. */}
              {staged?.kind === 'file' && (!hasPreview(row) || hasDocumentName(path)) && (
                <button
                  type="button"
                  className="button small quiet"
                  aria-label={`Open a copy of the new ${name}`}
                  onClick={() => attempt(api.openStagedFile({ session, id }))}
                >
                  Open a copy
                </button>
              )}
            </div>
            {conflict && (
              <p className="toned change-conflict" data-tone="attention">
                {CONFLICT_WARNING}
              </p>
            )}
            {open === id && <Preview row={row} />}
          </li>
        );
      })}
      {more > 0 && (
        <li className="hint">
          And {more.toLocaleString('en')} more, which{' '}
          {ticks?.untouched === false ? 'stay staged' : 'go with these'}. “deskhand changes {session}” lists
          all.
        </li>
      )}
    </ul>
  );
}

function hasPreview({ diff, real, staged }: StagedChange): boolean {
  return Boolean(diff ?? real?.picture ?? staged?.picture);
}

function Preview({ row: { diff, real, staged } }: { row: StagedChange }) {
  return (
    <div className="change-preview">
      {diff && <Diff diff={diff} />}
      {Object.entries({ Yours: real?.picture, New: staged?.picture }).map(
        ([caption, picture]) =>
          picture && (
            <figure key={caption}>
              <div>
                <Picture picture={picture} />
              </div>
              <figcaption className="hint">{caption}</figcaption>
            </figure>
          ),
      )}
    </div>
  );
}
