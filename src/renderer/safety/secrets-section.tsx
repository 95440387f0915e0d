import './safety.css';
import { useRef } from 'react';
import { placeholderFor, type SecretInfo } from '../../shared/secrets.ts';
import { api } from '../bridge.ts';
import { DeleteButton } from '../library/delete-button.tsx';
import { useListing } from '../library/use-listing.ts';
import { announce, attempt } from '../stores/messages.ts';
import { CopyButton } from '../widgets/copy-button.tsx';
import { Note, ProblemNote } from '../widgets/note.tsx';
import { SecretForm } from './secret-form.tsx';

const PLACES: Record<SecretInfo['place'], string> = {
  keyring: 'In the system keyring',
  file: 'In a file that only you can read',
  memory: 'Kept until Deskhand closes',
  environment: 'From the environment',
};
const loadSecrets = () => api.listSecrets();

function purposeOf({ site, program }: SecretInfo): string {
  if (!site && !program) return 'For any site or program';
  return `Only for ${[site, program].filter(Boolean).join(' in ')}`;
}

export function SecretsSection() {
  const { items, problem, reload } = useListing(loadSecrets);
  const intro = useRef<HTMLParagraphElement>(null);

  async function remove(name: string): Promise<void> {
    if (await attempt(api.removeSecret({ name }))) announce(`The secret ${name} is removed.`);
    // The button that had the focus is about to go.
    intro.current?.focus({ preventScroll: true });
    await reload();
  }

  return (
    <>
      <p ref={intro} className="muted" tabIndex={-1}>
        Claude types a secret’s placeholder, and Deskhand fills in the value as the action runs. The value is
        kept out of the text sent to Claude, the history and exports.
      </p>
      <Note icon="alert">
        A program can still show a secret on the screen, for example in an ordinary text field. It is then in
        the screenshots, which Claude sees and the history keeps.
      </Note>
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
      <SecretForm stored={items ?? []} onSaved={reload} />
    </>
  );
}
