import './task-files.css';
import { useRef } from 'react';
import type { TaskOptions } from '../../shared/tasks/tasks.ts';
import { api } from '../bridge.ts';
import { attempt } from '../stores/messages.ts';
import { Icon, type IconName } from '../widgets/icon.tsx';

export const pathsOf = (files: FileList): string[] =>
  [...files].map((file) => window.deskhand.pathOf(file)).filter(Boolean);

export function withFiles({ files = [] }: TaskOptions, added: FileList): Partial<TaskOptions> {
  return { files: [...new Set([...files, ...pathsOf(added)])] };
}

interface Props {
  options: TaskOptions;
  onChange(change: Partial<TaskOptions>): void;
}

export function TaskFiles({ options, onChange }: Props) {
  const { files = [], workFolder } = options;
  const chooser = useRef<HTMLInputElement>(null);
  const chooseFolder = () => api.chooseFolder().then((folder) => folder && onChange({ workFolder: folder }));
  return (
    <div className="task-files">
      {(workFolder || files.length > 0) && (
        <ul className="row" aria-label="Work folder and files">
          {workFolder && (
            <Attachment
              icon="folder"
              name={`Works in ${workFolder}`}
              path={workFolder}
              onRemove={() => onChange({ workFolder: undefined })}
            />
          )}
          <AttachedFiles files={files} onChange={onChange} />
        </ul>
      )}
      <div className="task-files-buttons">
        <button type="button" className="button small quiet" onClick={() => chooser.current?.click()}>
          <Icon name="file" /> Add files
        </button>
        <button type="button" className="button small quiet" onClick={() => attempt(chooseFolder())}>
          <Icon name="folder" /> {workFolder ? 'Change the work folder' : 'Choose a work folder'}
        </button>
        <span className="hint one-line">
          Dropped files are copied into {workFolder ? 'the work folder' : 'a folder of the task’s own'}.
        </span>
      </div>
      <input
        ref={chooser}
        type="file"
        multiple
        hidden
        onChange={({ target }) => {
          if (target.files) onChange(withFiles(options, target.files));
          target.value = '';
        }}
      />
    </div>
  );
}

/** The items of a list. */
export function AttachedFiles({
  files,
  onChange,
}: {
  files: string[];
  onChange(change: { files: string[] }): void;
}) {
  return files.map((path) => (
    <Attachment
      key={path}
      icon="file"
      name={path.slice(path.lastIndexOf('/') + 1)}
      path={path}
      onRemove={() => onChange({ files: files.filter((other) => other !== path) })}
    />
  ));
}

function Attachment(props: { icon: IconName; name: string; path: string; onRemove(): void }) {
  return (
    <li className="task-file" title={props.path}>
      <Icon name={props.icon} />
      <bdi className="one-line">{props.name}</bdi>
      <button
        type="button"
        className="button small quiet square"
        aria-label={`Remove ${props.path}`}
        onClick={props.onRemove}
      >
        <Icon name="close" />
      </button>
    </li>
  );
}
