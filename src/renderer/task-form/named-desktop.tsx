import { useState } from 'react';
import { DEFAULT_DESKTOP_NAME, DesktopName, knownName } from '../../shared/tasks/desktops.ts';
import { useDesktops } from '../desktops/use-desktops.ts';
import { Field } from '../widgets/field.tsx';
import { textIn } from '../widgets/parse.ts';
import { Select } from '../widgets/select.tsx';

/** No desktop can have this name. */
const NEW = '+';

interface Props {
  scope: string;
  name: string;
  onChange(name: string): void;
}

/** Picks one of the named desktops, or names a new one. */
export function NamedDesktop({ scope, name, onChange }: Props) {
  const desktops = useDesktops() ?? [];
  const [typed, setTyped] = useState<string>();
  const stored = desktops.flatMap((desktop) => desktop.name ?? []);
  const isNew = !knownName(name, stored);
  const names = [...new Set([DEFAULT_DESKTOP_NAME, ...stored, ...(typed === undefined ? [name] : [])])];
  const labelOf = (each: string): string => {
    if (desktops.some((desktop) => desktop.name === each && desktop.display)) return `${each} (open)`;
    return each === name && isNew ? `${each} (new)` : each;
  };
  const twin = typed && knownName(typed, stored);
  return (
    <>
      <Select<string>
        label="Named desktop"
        choices={{ ...Object.fromEntries(names.map((each) => [each, labelOf(each)])), [NEW]: 'New desktop…' }}
        value={typed === undefined ? name : NEW}
        onChange={(chosen) => {
          setTyped(chosen === NEW ? '' : undefined);
          if (chosen !== NEW) onChange(chosen);
        }}
      />
      {typed !== undefined && (
        <Field
          label="Name of the new desktop"
          scope={scope}
          eager
          value={typed}
          parse={textIn(DesktopName)}
          rule="Use up to 40 letters, digits, spaces, - or _, and not “private”."
          hint={
            twin
              ? `“${twin}” exists already, so that one is used.`
              : 'It has its own windows, logins and earlier tasks.'
          }
          onChange={(text) => {
            setTyped(text);
            onChange(knownName(text, stored) ?? text);
          }}
        />
      )}
    </>
  );
}
