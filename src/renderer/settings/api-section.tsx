import { useEffect, useId, useState } from 'react';
import { Failure } from '../../shared/problem.ts';
import { BaseUrl, type Provider } from '../../shared/tasks/providers.ts';
import type { KeyStatus } from '../../shared/tasks/settings.ts';
import { api } from '../bridge.ts';
import { type FallbackPlace, KeyPlaceChoice } from '../safety/key-place-choice.tsx';
import { getDraft, setDraft } from '../stores/drafts.ts';
import { changeSettings, useProvider, useSetup } from '../stores/setup.ts';
import { Field, fieldKey } from '../widgets/field.tsx';
import { Form } from '../widgets/form.tsx';
import { Note, ProblemNote } from '../widgets/note.tsx';
import { textIn } from '../widgets/parse.ts';
import { useWork } from '../widgets/use-work.ts';
import { ProviderChoice, ProviderFields, TryModel } from './provider-fields.tsx';

const NO_KEY: Record<Provider, string> = {
  anthropic: 'No key is set. You can make one in the Claude Console.',
  bedrock: 'With no Bedrock API key, your AWS sign-in on this computer is used.',
  vertex: 'With no access token, the sign-in from “gcloud auth application-default login” is used.',
  foundry: 'No key is set. It is on the resource’s page in the Foundry portal.',
  local: 'Most local servers need none.',
};

const PLACES = {
  keyring: 'Your key is in the system keyring.',
  file: 'Your key is in a file that only you can read.',
  memory: 'Your key is kept until Deskhand closes.',
};

function whereFrom({ provider, source, variable }: KeyStatus): string {
  if (source === 'environment')
    return `The key in use comes from ${variable}, which goes before any that is saved here.`;
  return source && source !== 'unneeded' ? PLACES[source] : NO_KEY[provider];
}

export function ApiSection() {
  const provider = useProvider();
  return (
    <>
      <ProviderChoice />
      <ProviderFields />
      <KeyField />
      {provider === 'anthropic' && <BaseUrlField />}
      {provider === 'local' && <TryModel />}
    </>
  );
}

/** When `guided`, a key is saved only once it has passed the test, and one that is already set is tested at once. */
export function KeyField({ guided = false }: { guided?: boolean }) {
  const status = useSetup(({ key }) => key);
  const provider = useProvider();
  if (status?.provider !== provider) return <p className="muted">Asking the keyring…</p>;
  return <KeyForm key={provider} status={status} guided={guided} />;
}

const URL_FIELD = { scope: 'settings', label: 'Base URL' };
const URL_DRAFT = fieldKey(URL_FIELD.scope, URL_FIELD.label);
let urlSaved = Promise.resolve(true);

/** Undefined stands for an address that was refused. Its text is not stored, since it may be a key in the wrong box. */
function enterUrl(baseUrl: string | undefined): void {
  urlSaved = changeSettings(
    baseUrl === undefined ? { baseUrlRefused: true } : { baseUrl, baseUrlRefused: false },
  );
}

/** The key must not go to one address while the person means another. */
async function requireSettledUrl({ provider }: KeyStatus): Promise<void> {
  if (provider !== 'anthropic' || ((await urlSaved) && !getDraft(URL_DRAFT))) return;
  throw new Failure(
    'The Base URL is not saved, so the key was sent nowhere.',
    'Put it right, and press Enter there.',
  );
}

export function BaseUrlField() {
  const { baseUrl, baseUrlRefused } = useSetup(({ settings }) => settings);
  const override = useSetup(({ info }) => info.baseUrlOverride);
  function keepAddress(): void {
    setDraft(URL_DRAFT, undefined);
    enterUrl(baseUrl);
  }
  const keep = (
    <button type="button" className="button small" onClick={keepAddress}>
      {baseUrl ? 'Keep the earlier address' : 'Use no gateway'}
    </button>
  );
  return (
    <div className="stack">
      <Field
        {...URL_FIELD}
        value={baseUrl}
        placeholder="https://api.anthropic.com"
        parse={textIn(BaseUrl)}
        rule="Enter an address that starts with https:// or http://, or leave it empty."
        hint={
          override
            ? `ANTHROPIC_BASE_URL is set, so requests go to ${override} instead.`
            : 'Leave it empty unless you use a gateway. Your key is sent to this address.'
        }
        onEntered={enterUrl}
      />
      {baseUrlRefused && !override && (
        <Note tone="attention" icon="alert" action={keep}>
          The address that you entered was refused. Your key is sent nowhere until you enter another.
        </Note>
      )}
    </div>
  );
}

function KeyForm({ status, guided }: { status: KeyStatus; guided: boolean }) {
  const id = useId();
  // Deliberately not a draft: a key is never written to the page's storage.
  const [key, setKey] = useState('');
  const [place, setPlace] = useState<FallbackPlace>(status.source === 'file' ? 'file' : 'memory');
  const [done, setDone] = useState('');
  const { busy, problem, run } = useWork();
  const typed = key.trim() || undefined;
  const hasKey = status.source !== null && status.source !== 'unneeded';

  const perform = (work: () => Promise<string>) =>
    run(async () => {
      setDone('');
      setDone(await work());
    });
  async function save(): Promise<string> {
    if (!typed) throw new Failure('No key is entered.', 'Paste one first.');
    await requireSettledUrl(status);
    if (guided) await api.testKey({ key: typed });
    useSetup.setState({
      key: await api.saveKey({ key: typed, place: status.keyringAvailable ? 'keyring' : place }),
    });
    setKey('');
    return guided ? 'The key works, and is saved.' : 'The key is saved.';
  }
  async function test(): Promise<string> {
    await requireSettledUrl(status);
    await api.testKey({ key: typed });
    if (typed) return 'The key works. Save it to use it.';
    return hasKey ? 'The key works.' : 'The connection works.';
  }
  async function forget(): Promise<string> {
    useSetup.setState({ key: await api.forgetKey() });
    return 'The key is forgotten.';
  }
  // biome-ignore lint/correctness/useExhaustiveDependencies: once, as the form opens
  useEffect(() => {
    if (guided && hasKey) void perform(test);
  }, []);

  return (
    <Form className="stack" onSubmit={() => perform(save)}>
      <div className="field">
        <label className="field-label" htmlFor={id}>
          {status.provider === 'vertex' ? 'Access token' : 'API key'}
        </label>
        <input
          id={id}
          className="input"
          type="password"
          autoComplete="off"
          aria-describedby={`${id}-source`}
          placeholder={
            hasKey ? 'Paste a new key to replace it' : status.provider === 'anthropic' ? 'sk-ant-…' : ''
          }
          value={key}
          onChange={({ target }) => setKey(target.value)}
        />
        <p id={`${id}-source`} className="hint">
          {whereFrom(status)}
        </p>
      </div>
      {!status.keyringAvailable && (typed || !status.source) && (
        <KeyPlaceChoice kept="key" value={place} onChange={setPlace} />
      )}
      <div className="row">
        <button type="submit" className="button primary" disabled={!typed}>
          {guided ? 'Test and save' : 'Save key'}
        </button>
        {(!guided || status.source) && (
          <button
            type="button"
            className="button"
            disabled={!typed && !status.source}
            onClick={() => perform(test)}
          >
            Test
          </button>
        )}
        {hasKey && status.source !== 'environment' && (
          <button type="button" className="button danger" onClick={() => perform(forget)}>
            Forget key
          </button>
        )}
        <p className="toned field-label" data-tone={busy ? 'plain' : 'good'} role="status">
          {busy ? 'One moment…' : done}
        </p>
      </div>
      <ProblemNote problem={problem} />
    </Form>
  );
}
