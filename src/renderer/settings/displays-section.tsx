import { useState } from 'react';
import { DisplayName, type ToolPlace, toolPlaceOf } from '../../shared/tasks/desktops.ts';
import { useAnswer } from '../stores/queries.ts';
import { changeSettings, useSetup } from '../stores/setup.ts';
import { Field } from '../widgets/field.tsx';
import { textIn } from '../widgets/parse.ts';
import { Segmented } from '../widgets/segmented.tsx';

const PLACE_LABELS: Record<ToolPlace['type'], string> = {
  here: 'On this machine',
  prefix: 'Through a command',
  off: 'Off',
};

function savePlace(display: string, place: ToolPlace): void {
  void changeSettings({ toolPlaces: { ...useSetup.getState().settings.toolPlaces, [display]: place } });
}

export function DisplaysSection() {
  const places = useSetup(({ settings }) => settings.toolPlaces);
  const listed = useAnswer('listDisplays')?.map(({ display }) => display) ?? [];
  return (
    <>
      <p className="muted">
        Where the shell, editor and browser tools run for each display. For one in a container or on another
        machine, this machine is the wrong place.
      </p>
      {[...new Set([...listed, ...Object.keys(places)])].map((display) => (
        <Place key={display} display={display} place={toolPlaceOf(display, places)} />
      ))}
      <div className="settings-place">
        <Field
          label="Add a display"
          scope="settings"
          value=""
          placeholder="localhost:10"
          parse={(text) => (text.trim() ? textIn(DisplayName)(text) : '')}
          rule="Enter a display such as :1 or localhost:10."
          hint="Type its name and press Enter."
          onChange={(display) => savePlace(display, toolPlaceOf(display, places))}
        />
      </div>
    </>
  );
}

function Place({ display, place }: { display: string; place: ToolPlace }) {
  // Until there is a command to go through, the tools are off: they must not run here by mistake.
  const [wantsPrefix, setWantsPrefix] = useState(false);
  const type = wantsPrefix ? 'prefix' : place.type;
  return (
    <div className="settings-place">
      <div className="row">
        <span className="grow field-label">Display {display}</span>
        <Segmented
          label={`Tools for display ${display}`}
          choices={PLACE_LABELS}
          value={type}
          onChange={(next) => {
            setWantsPrefix(next === 'prefix');
            savePlace(display, { type: next === 'prefix' ? 'off' : next });
          }}
        />
      </div>
      {type === 'prefix' && (
        <Field
          label={`Command prefix for ${display}`}
          scope="settings"
          value={place.type === 'prefix' ? place.prefix : ''}
          placeholder="docker exec -i NAME, or ssh HOST"
          parse={(text) => text.trim() || undefined}
          rule="Enter a command such as docker exec -i NAME."
          hint={place.type === 'prefix' ? undefined : 'The tools are off until you enter one.'}
          onChange={(prefix) => savePlace(display, { type: 'prefix', prefix })}
        />
      )}
    </div>
  );
}
