import { lazy, Suspense, useEffect, useEffectEvent, useId, useState } from 'react';
import { Failure } from '../../shared/problem.ts';
import {
  type DisplayInfo,
  DisplayName,
  type ExistingDisplaySpec,
  toolPlaceOf,
} from '../../shared/tasks/desktops.ts';
import { api } from '../bridge.ts';
import { useDraft } from '../stores/drafts.ts';
import { useSetup } from '../stores/setup.ts';
import { useShortcuts } from '../stores/use-shortcuts.ts';
import { Labelled } from '../widgets/field.tsx';
import { isEnter } from '../widgets/keys.ts';
import { MarkedPicture } from '../widgets/marked-picture.tsx';
import { Note, ProblemNote } from '../widgets/note.tsx';
import { Picture } from '../widgets/picture.tsx';
import { useWork } from '../widgets/use-work.ts';
import { ChoiceCard } from './choice-card.tsx';

// It brings the query library, which start-up does not need.
const UnreadableNote = lazy(() => import('./unreadable-note.tsx'));

interface Props {
  scope: string;
  value: ExistingDisplaySpec;
  onChange(value: ExistingDisplaySpec): void;
}

function specFor({ display, monitors }: DisplayInfo, xauthority?: string): ExistingDisplaySpec {
  const monitor = monitors.length > 1 ? (monitors.find(({ primary }) => primary) ?? monitors[0]) : undefined;
  return { type: 'display', display, monitor: monitor?.name, xauthority };
}

export function DisplayPicker({ scope, value, onChange }: Props) {
  const group = useId();
  const [displays, setDisplays] = useState<DisplayInfo[]>();
  const [typed = '', setTyped] = useDraft<string>(`typed-display:${scope}`);
  const [cookie = '', setCookie] = useDraft<string>(`typed-cookie:${scope}`);
  const listing = useWork();
  const adding = useWork();
  const { stop } = useShortcuts();
  const chosen = displays?.find(({ display }) => display === value.display);

  async function inspect(display: string, xauthority: string | undefined): Promise<DisplayInfo> {
    const info = await api.inspectDisplay({ display, xauthority });
    setDisplays((others = []) => [...others.filter((other) => other.display !== info.display), info]);
    return info;
  }
  const refresh = () =>
    listing.run(async () => {
      const listed = await api.listDisplays();
      setDisplays(listed);
      if (value.display && !listed.some(({ display }) => display === value.display)) {
        await inspect(value.display, value.xauthority);
      }
    });
  const addTyped = () =>
    adding.run(async () => {
      const name = DisplayName.safeParse(typed.normalize('NFKC').trim().replace(/^\d+$/, ':$&'));
      if (!name.success)
        throw new Failure('That is not a display name.', 'Type one such as :1 or localhost:10.');
      const xauthority = cookie.trim() || undefined;
      choose(specFor(await inspect(name.data, xauthority), xauthority));
    });
  // The form may have changed while a display was being reached, so the choice goes through a render.
  const [choice, choose] = useState<ExistingDisplaySpec>();
  const pass = useEffectEvent(onChange);
  const refreshOnce = useEffectEvent(refresh);
  useEffect(() => choice && pass(choice), [choice]);
  useEffect(() => void refreshOnce(), []);

  return (
    <div className="stack">
      <ActsAsYou display={value.display} />
      {displays?.length ? (
        <div className="choice-cards" role="radiogroup" aria-label="Display">
          {displays.map((info) => (
            <ChoiceCard
              key={info.display}
              name={group}
              title={`Display ${info.display}`}
              detail={`${info.size.width} × ${info.size.height}${info.own ? ' · Deskhand is here' : ''}`}
              preview={<Picture picture={info.preview} />}
              checked={info === chosen}
              onChoose={() => onChange(specFor(info))}
            />
          ))}
        </div>
      ) : (
        <Note icon="screen" role="status">
          {displays || listing.problem
            ? 'No X display was found. A Wayland desktop is not one: choose a private desktop there. You can also type a display below.'
            : 'Looking for displays…'}
        </Note>
      )}
      <div className="row">
        {[
          {
            label: 'Another display',
            placeholder: 'Another display, such as :1',
            text: typed,
            set: setTyped,
          },
          {
            label: 'Xauthority file',
            placeholder: 'Its Xauthority file (optional)',
            text: cookie,
            set: setCookie,
          },
        ].map(({ label, placeholder, text, set }) => (
          <input
            key={label}
            className="input grow"
            aria-label={label}
            placeholder={placeholder}
            spellCheck={false}
            value={text}
            onChange={({ target }) => set(target.value)}
            onKeyDown={(event) => {
              if (event.key === 'Enter') event.preventDefault();
              if (isEnter(event)) void addTyped();
            }}
          />
        ))}
        <button type="button" className="button" aria-disabled={adding.busy} onClick={addTyped}>
          Connect
        </button>
        <button type="button" className="button quiet" aria-disabled={listing.busy} onClick={refresh}>
          Refresh
        </button>
      </div>
      <ProblemNote problem={adding.problem ?? listing.problem} />
      {chosen && chosen.monitors.length > 1 && (
        <Labelled label="Monitor" hint="Claude sees and acts only inside this monitor.">
          <div className="choice-cards" role="radiogroup" aria-label="Monitor">
            {chosen.monitors.map(({ name, primary, ...area }) => (
              <ChoiceCard
                key={name}
                name={`${group}-monitor`}
                title={name}
                detail={`${area.width} × ${area.height}${primary ? ' · primary' : ''}`}
                preview={<MarkedPicture picture={{ ...chosen.preview, ...chosen.size }} crop={area} alt="" />}
                checked={name === value.monitor}
                onChoose={() => onChange({ ...value, monitor: name })}
              />
            ))}
          </div>
        </Labelled>
      )}
      {chosen?.caveat && (
        <Note tone="attention" icon="alert">
          <strong>{chosen.caveat.cause}</strong> {chosen.caveat.fix}
        </Note>
      )}
      {chosen && (
        <Suspense key={chosen.preview.hash}>
          <UnreadableNote display={chosen.display} xauthority={value.xauthority} />
        </Suspense>
      )}
      {chosen?.own && (
        <Note icon="screen">
          This window moves out of the way while Claude works, and comes back when you are needed. Claude can
          neither see nor use it. {stop && `${stop} stops everything, wherever the focus is.`}
        </Note>
      )}
    </div>
  );
}

function ActsAsYou({ display }: { display: string }) {
  const places = useSetup(({ settings }) => settings.toolPlaces);
  // Until one is chosen, say what holds for a display of this machine.
  const place = display ? toolPlaceOf(display, places) : ({ type: 'here' } as const);
  return (
    <Note tone="attention">
      <strong>There is no sandbox here.</strong> Claude uses the display’s mouse and keyboard
      {place.type === 'here' && ', and the shell and editor act as you, with access to all your files.'}
      {place.type === 'off' &&
        '. The shell, editor and browser tools are off for it; Settings can change that.'}
      {place.type === 'prefix' && (
        <>
          , and the shell and editor act as you through <code>{place.prefix}</code>.
        </>
      )}
    </Note>
  );
}
