import './installed-programs.css';
import { useId, useState } from 'react';
import { type InstalledProgram, type InstallOffer, offerSize, offerTitle } from '../../shared/installs.ts';
import { formatBytes } from '../../shared/text.ts';
import { api } from '../bridge.ts';
import { announce } from '../stores/messages.ts';
import { refresh, useAnswer } from '../stores/queries.ts';
import { DeleteButton } from '../widgets/delete-button.tsx';
import { Form } from '../widgets/form.tsx';
import { Note, ProblemNote } from '../widgets/note.tsx';
import { useWork } from '../widgets/use-work.ts';

/** The programs that were added to a named desktop, and the way to add another. */
export function InstalledPrograms({ desktop }: { desktop: string }) {
  const programs = useAnswer('listPrograms', { desktop }) ?? [];
  return (
    <details className="installed-programs">
      <summary className="hint one-line">
        {programs.length > 0
          ? `Added programs: ${programs.map(({ name }) => name).join(', ')}`
          : 'Add a program'}
      </summary>
      <div className="stack">
        {programs.length > 0 && (
          <ul aria-label={`Programs added to ${desktop}`}>
            {programs.map((program) => (
              <ProgramRow key={program.name} desktop={desktop} program={program} />
            ))}
          </ul>
        )}
        <AddProgram desktop={desktop} />
      </div>
    </details>
  );
}

function ProgramRow({ desktop, program }: { desktop: string; program: InstalledProgram }) {
  const { name, version, size, file } = program;
  const { busy, problem, run } = useWork();
  const about = useId();
  async function remove(): Promise<void> {
    await api.removeProgram({ desktop, name });
    announce(`${name} was removed.`);
    await refresh('listPrograms');
  }
  return (
    <li>
      <div className="row">
        <p id={about} className="grow one-line">
          {name}{' '}
          <span className="muted">
            {[version, formatBytes(size), file && `unsigned, from ${file}`].filter(Boolean).join(' · ')}
          </span>
        </p>
        {busy ? (
          <p className="hint">Removing…</p>
        ) : (
          <DeleteButton verb="Remove" about={about} onConfirm={() => run(remove)} />
        )}
      </div>
      <ProblemNote problem={problem} />
    </li>
  );
}

function AddProgram({ desktop }: { desktop: string }) {
  const [text, setText] = useState('');
  const [found, setFound] = useState<{ name: string; offer: InstallOffer }>();
  const [warnings, setWarnings] = useState<string[]>([]);
  const { busy, problem, run, dismiss } = useWork();

  async function find(): Promise<void> {
    const name = text.trim().toLowerCase().replace(/\s+/g, '-');
    setFound(undefined);
    setWarnings([]);
    if (name) setFound({ name, offer: await api.offerProgram({ desktop, name }) });
  }
  async function install(name: string): Promise<void> {
    setWarnings(await api.addProgram({ desktop, name }));
    await refresh('listPrograms');
    announce(`${name} is installed.`);
    setFound(undefined);
    setText('');
  }
  const button = found && (
    <button
      type="button"
      className="button small primary"
      aria-disabled={busy}
      onClick={() => run(() => install(found.name))}
    >
      {busy ? 'Installing…' : 'Install'}
    </button>
  );
  return (
    <Form className="stack" onSubmit={() => run(find)}>
      <div className="row">
        <input
          className="input desktop-name"
          aria-label={`Package to add to ${desktop}`}
          placeholder="A package’s name, such as gimp"
          spellCheck={false}
          readOnly={busy}
          value={text}
          onChange={({ target }) => {
            setText(target.value);
            setFound(undefined);
            dismiss();
          }}
        />
        <button type="submit" className="button" aria-disabled={busy}>
          {busy && !found ? 'Looking…' : 'Find'}
        </button>
      </div>
      {found && (
        <Note tone="active" role="status" action={button}>
          <strong>{offerTitle(found.offer)}</strong>: {offerSize(found.offer)}. It comes from the system’s
          signed package sources, and is added to this desktop alone.
        </Note>
      )}
      {warnings.length > 0 && (
        <Note tone="attention" role="status">
          It is installed, but may not work fully. {warnings.join(' ')}
        </Note>
      )}
      <ProblemNote problem={problem} />
    </Form>
  );
}
