import { type KeyboardEvent, useState } from 'react';
import { MEMORY_LIMITS, type Memory } from '../../shared/library.ts';
import { MEMORY_TYPE_LABELS } from '../../shared/wording/labels.ts';
import { api } from '../bridge.ts';
import { refresh } from '../stores/queries.ts';
import { focusAtEnd, isEnter } from '../widgets/keys.ts';
import { ProblemNote } from '../widgets/note.tsx';
import { Segmented } from '../widgets/segmented.tsx';
import { useWork } from '../widgets/use-work.ts';

interface Props {
  /** Unset for a new one. */
  memory?: Memory;
  onSaved?(): void;
  onClose(): void;
}

export function MemoryEditor({ memory, onSaved, onClose }: Props) {
  const [content, setContent] = useState(memory?.content ?? '');
  const [type, setType] = useState(memory?.type ?? 'preference');
  const { problem, run } = useWork();
  const length = [...content].length;
  const tooLong = length > MEMORY_LIMITS.characters;

  const save = () =>
    run(async () => {
      await (memory ? api.editMemory({ id: memory.id, content, type }) : api.addMemory({ content, type }));
      onSaved?.();
      await refresh('listMemories');
      onClose();
    });

  function onKeyDown(event: KeyboardEvent): void {
    if (event.key === 'Escape' && !event.nativeEvent.isComposing) onClose();
    if (!isEnter(event) || event.target instanceof HTMLButtonElement) return;
    event.preventDefault();
    void save();
  }

  return (
    <form
      className="stack grow"
      aria-label={memory ? 'Edit the memory' : 'Add a memory'}
      onKeyDown={onKeyDown}
    >
      <textarea
        ref={focusAtEnd}
        className="input"
        aria-label="What to remember"
        aria-invalid={tooLong}
        dir="auto"
        value={content}
        onChange={({ target }) => setContent(target.value)}
      />
      <ProblemNote problem={problem} />
      <div className="row">
        <Segmented label="Type" choices={MEMORY_TYPE_LABELS} value={type} onChange={setType} />
        <span className="grow hint toned library-count" data-tone={tooLong ? 'bad' : 'plain'}>
          {length} of {MEMORY_LIMITS.characters}
        </span>
        <button type="button" className="button small primary" onClick={save}>
          Save
        </button>
        <button type="button" className="button small" onClick={onClose}>
          Cancel
        </button>
      </div>
    </form>
  );
}
