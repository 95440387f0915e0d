import './safety.css';
import { useRef, useState } from 'react';
import { placeholderFor, type SecretInfo } from '../../shared/secrets.ts';
import { api } from '../bridge.ts';
import { announce, attempt } from '../stores/messages.ts';
import { refresh, useCall } from '../stores/queries.ts';
import { CopyButton } from '../widgets/copy-button.tsx';
import { DeleteButton } from '../widgets/delete-button.tsx';
import { ProblemNote } from '../widgets/note.tsx';
import { type Found, isStored, SecretErasure } from './secret-erasure.tsx';
import { SecretForm } from './secret-form.tsx';

const PLACES: Record<SecretInfo['place'], string> = {
  keyring: 'In the system keyring',
  file: 'In a file that only you can read',
  memory: 'Kept until Deskhand closes',
  environment: 'From the environment',
};

function purposeOf({ site, program }: SecretInfo): string {
  if (!site && !program) return 'For any site or program';
  return `Only for ${[site, program].filter(Boolean).join(' in ')}`;
}

export function SecretsSection() {
  const { value: items, problem } = useCall('listSecrets');
  const intro = useRef<HTMLParagraphElement>(null);
  const [found, setFound] = useState<Found>();

  /** `always` also reports that it is stored nowhere. */
  async function lookFor(name: string, always: boolean): Promise<void> {
    setFound(undefined);
    await attempt(
      api
        .findStoredSecret({ name })
        .then((stored) => (always || isStored(stored)) && setFound({ name, ...stored })),
    );
  }

  async function saved(name: string): Promise<void> {
    await refresh('listSecrets');
    void lookFor(name, false);
  }

  function closeErasure(): void {
    setFound(undefined);
    intro.current?.focus({ preventScroll: true });
  }

  async function remove(name: string): Promise<void> {
    if (await attempt(api.removeSecret({ name }))) announce(`The secret ${name} is removed.`);
    // The button that had the focus is about to go.
    intro.current?.focus({ preventScroll: true });
    await refresh('listSecrets');
  }

  return (
    <>
      <p ref={intro} className="muted" tabIndex={-1}>
        Claude types a secret’s placeholder, and Deskhand fills in the value as the action runs. The value is
        kept out of the text sent to Claude, the history and exports, and is covered in screenshots of the
        program that it was typed into.
      </p>
      <ProblemNote problem={problem} />
      {!!items?.length && (
        <ul className="safety-list" aria-label="Your secrets">
          {items.map((secret) => (
            <li key={secret.name} className="row">
              <div className="grow">
                <code id={`secret-${secret.name}`}>{placeholderFor(secret.name)}</code>
                <p className="hint">
                  {purposeOf(secret)} · {PLACES[secret.place]}
                </p>
              </div>
              <button
                type="button"
                className="button small quiet"
                aria-describedby={`secret-${secret.name}`}
                onClick={() => lookFor(secret.name, true)}
              >
                Find in history
              </button>
              <CopyButton text={placeholderFor(secret.name)} />
              {secret.place !== 'environment' && (
                <DeleteButton
                  verb="Remove"
                  about={`secret-${secret.name}`}
                  onConfirm={() => remove(secret.name)}
                />
              )}
            </li>
          ))}
        </ul>
      )}
      {found && items?.some(({ name }) => name === found.name) && (
        <SecretErasure key={found.name} found={found} onClose={closeErasure} />
      )}
      <SecretForm stored={items ?? []} onSaved={saved} />
    </>
  );
}
