import { useId } from 'react';
import { hasToken, type ShownConnector } from '../../shared/connectors.ts';
import { problemText } from '../../shared/problem.ts';
import { showInvisible } from '../../shared/text.ts';
import { connectorState } from '../../shared/wording/connectors.ts';
import { api } from '../bridge.ts';
import { DeleteButton } from '../widgets/delete-button.tsx';
import { Note, ProblemNote } from '../widgets/note.tsx';
import { useWork } from '../widgets/use-work.ts';
import { ServerText } from './server-text.tsx';
import { ToolList } from './tool-list.tsx';

const TONES = { unchecked: 'plain', ready: 'good', 'sign-in': 'attention', failed: 'bad' };

interface Props {
  connector: ShownConnector;
  starting: boolean;
  onCheck(): void;
  onChanged(): Promise<void>;
  onRemove(): void;
}

export function ConnectorRow({ connector, starting, onCheck, onChanged, onRemove }: Props) {
  const { name, server, state, about, signedIn, tools } = connector;
  const id = useId();
  const [signIn, signOut] = [useWork(), useWork()];
  const waiting = signIn.busy ? 'Waiting for you to sign in, in your browser…' : starting && 'Starting…';
  const facts = [connectorState(connector), signedIn && 'signed in', state === 'ready' && about];
  const button = (label: string, onClick: () => void, look = 'quiet') => (
    <button type="button" className={`button small ${look}`} aria-describedby={id} onClick={onClick}>
      {label}
    </button>
  );
  function login() {
    if (signIn.busy) return button('Cancel', () => api.cancelSignIn({ name }));
    if (signedIn && state !== 'sign-in')
      return button('Sign out', () => signOut.run(() => api.signOutOfConnector({ name }).then(onChanged)));
    // Some servers list their tools to anyone, and refuse only a call.
    if (server.type !== 'http' || hasToken(server)) return undefined;
    const start = () => signIn.run(() => api.signInToConnector({ name }).then(onChanged));
    return button('Sign in', start, state === 'sign-in' ? 'primary' : 'quiet');
  }

  return (
    <li className="stack connector">
      <div className="row" data-tone={waiting ? 'active' : TONES[state]}>
        <span className="dot" />
        <div className="grow">
          <p id={id} className="field-label">
            {name}
          </p>
          <p className="hint" role="status">
            {waiting || showInvisible(facts.filter(Boolean).join(' · '))}
          </p>
        </div>
        {login()}
        {button('Check', () => waiting || onCheck())}
        <DeleteButton verb="Remove" about={id} onConfirm={onRemove} />
      </div>
      <ServerText server={server} />
      <ProblemNote problem={signIn.problem ?? signOut.problem} />
      {state === 'failed' && !waiting && connector.problem && (
        <Note tone="bad" icon="alert">
          <p className="prose">{showInvisible(problemText(connector.problem))}</p>
        </Note>
      )}
      {tools.length > 0 && <ToolList connector={connector} onChanged={onChanged} />}
    </li>
  );
}
