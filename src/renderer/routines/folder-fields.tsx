import type { Landing } from '../../shared/schedules.ts';
import { api } from '../bridge.ts';
import { attempt } from '../stores/messages.ts';
import { Icon } from '../widgets/icon.tsx';

interface Props {
  value: Landing;
  onChange(value: Landing): void;
  fileValues: string[];
}

/** For a routine that starts when a file lands in a folder. */
export function FolderFields({ value, onChange, fileValues }: Props) {
  const choose = () => api.chooseFolder().then((folder) => folder && onChange({ ...value, folder }));
  return (
    <>
      <div className="row when-folder">
        <button type="button" className="button" title={value.folder} onClick={() => attempt(choose())}>
          <Icon name="folder" /> <bdi className="one-line">{value.folder || 'Choose the folder…'}</bdi>
        </button>
        <input
          className="input"
          aria-label="File names"
          placeholder="Any name, or *.pdf"
          maxLength={300}
          spellCheck={false}
          value={value.names}
          onChange={({ target }) => onChange({ ...value, names: target.value })}
        />
        {fileValues.join() !== value.value && (
          <select
            className="input"
            aria-label="The value that gets the file"
            value={value.value}
            onChange={({ target }) => onChange({ ...value, value: target.value })}
          >
            {[...new Set([...fileValues, value.value])].map((name) => (
              <option key={name} value={name}>
                as {name}
              </option>
            ))}
          </select>
        )}
      </div>
      <p className="hint">
        Each new file is run once, as ‹{value.value}›. Files that are there now are left alone, and any that
        land while Deskhand is closed wait for you.
      </p>
    </>
  );
}
