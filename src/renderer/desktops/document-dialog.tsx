import './document-dialog.css';
import { type KeyboardEvent, useEffect, useId, useRef, useState } from 'react';
import type { DocumentPreview } from '../../shared/documents.ts';
import { showInvisible } from '../../shared/text.ts';
import { api } from '../bridge.ts';
import { useFetched } from '../stores/queries.ts';
import { ProblemNote } from '../widgets/note.tsx';
import { Picture } from '../widgets/picture.tsx';
import { ScrollBox } from '../widgets/scroll-box.tsx';

export function DocumentDialog({
  session,
  path,
  onClose,
}: {
  session: string;
  path: string;
  onClose(): void;
}) {
  const dialog = useRef<HTMLDialogElement>(null);
  const heading = useId();
  const [number, setNumber] = useState(1);
  const request = { session, path, number };
  const { value, problem, fetching } = useFetched(
    ['previewDocument', request],
    () => api.previewDocument(request),
    {
      keepsOld: true,
    },
  );
  useEffect(() => dialog.current?.showModal(), []);
  const count = value?.count ?? number;
  const turn = (label: string, to: number) => (
    <button
      type="button"
      className="button small"
      aria-disabled={to < 1 || to > count}
      onClick={() => to >= 1 && to <= count && setNumber(to)}
    >
      {label}
    </button>
  );
  // The keys that step through the session belong to the page behind.
  const keepKeys = (event: KeyboardEvent) => event.stopPropagation();

  return (
    <dialog
      ref={dialog}
      className="document-dialog"
      aria-labelledby={heading}
      onClose={onClose}
      onKeyDown={keepKeys}
    >
      <div className="row">
        <h2 id={heading} className="card-title one-line">
          <bdi>{showInvisible(path)}</bdi>
        </h2>
        <p className="hint one-line grow" role="status">
          {fetching
            ? 'Reading…'
            : value && `${showInvisible(value.title)}${count > 1 ? ` · ${number} of ${count}` : ''}`}
        </p>
        {count > 1 && turn('Previous', number - 1)}
        {count > 1 && turn('Next', number + 1)}
        <button type="button" className="button small" onClick={() => dialog.current?.close()}>
          Close
        </button>
      </div>
      <ProblemNote problem={problem} />
      {value && (
        <ScrollBox key={value.title} label="Content" className="document-content">
          <Content {...value} />
        </ScrollBox>
      )}
      {value && !value.picture && <p className="hint">This is the content without its formatting.</p>}
    </dialog>
  );
}

function Content({ title, text, isSheet, picture }: DocumentPreview) {
  if (picture) {
    return (
      <div className="document-page" style={{ aspectRatio: picture.width / picture.height }}>
        <Picture picture={picture} alt={text || title} />
      </div>
    );
  }
  if (!text) return <p className="document-text hint">There is no text here.</p>;
  if (isSheet) return <Cells text={text} />;
  return (
    <p className="document-text" dir="auto">
      {text.split(/^#+ (.*)$/m).map((piece, index) =>
        // biome-ignore lint/suspicious/noArrayIndexKey: the pieces never move
        index % 2 ? <strong key={index}>{piece}</strong> : piece,
      )}
    </p>
  );
}

/** A cell's formula, or its value before rounding. */
const CELL_NOTE = /\{(=|-?\d|filled from ).*\}$/;

function Cells({ text }: { text: string }) {
  const [[, ...columns] = [], ...rows] = text.split('\n').map((line) => line.split('\t'));
  return (
    <table className="document-cells">
      <thead>
        <tr>
          <td />
          {columns.map((column) => (
            <th key={column} scope="col">
              {column}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {rows.map(([row, ...cells]) => (
          <tr key={row}>
            <th scope="row">{row}</th>
            {cells.map((cell, index) => (
              <td key={columns[index]} dir="auto">
                {cell.replace(CELL_NOTE, '')} <span className="hint">{CELL_NOTE.exec(cell)?.[0]}</span>
              </td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}
