import '../library/library.css';
import './routines.css';
import { useEffect, useState } from 'react';
import { type RoutineDraft, SAMPLE_ID, type SavedRoutine } from '../../shared/routines/routines.ts';
import { api } from '../bridge.ts';
import { useDraft } from '../stores/drafts.ts';
import { refresh, useCall } from '../stores/queries.ts';
import { EmptyState } from '../widgets/empty-state.tsx';
import { Note, ProblemNote } from '../widgets/note.tsx';
import { Page } from '../widgets/page.tsx';
import { useWork } from '../widgets/use-work.ts';
import { Drafting, useDrafting } from './drafting.tsx';
import { editRoutine, PLACE_KEY, type Place } from './places.ts';
import { RoutineEditor } from './routine-editor.tsx';
import { RoutineRow } from './routine-row.tsx';
import { RunForm } from './run-form.tsx';
import { SampleOffer } from './sample-offer.tsx';
import { ScheduleList } from './schedule-list.tsx';
import { useSchedules } from './use-schedules.ts';

export function RoutinesView() {
  const [place] = useDraft<Place>(PLACE_KEY);
  const key = place?.page === 'edit' ? place.draft : '';
  const [draft, setDraft] = useDraft<RoutineDraft>(key);
  const drafting = useDrafting((keys) => keys[key]);
  if (drafting) return <Drafting draft={key} />;
  if (draft) return <RoutineEditor key={key} draft={draft} onChange={setDraft} />;
  return <Saved place={place} />;
}

function Saved({ place }: { place: Place | undefined }) {
  const { value: items, problem } = useCall('listRoutines');
  const { schedules } = useSchedules();
  const importing = useWork();
  const [exported, setExported] = useState<string>();
  const focus = place?.page === 'list' ? place.focus : undefined;
  // The list may have been opened, and read, while that routine was still being saved.
  useEffect(() => {
    if (focus) void refresh('listRoutines');
  }, [focus]);
  const running = place?.page === 'run' && items?.find(({ id }) => id === place.routine);
  if (running) return <RunForm key={running.id} routine={running} scheduling={place.scheduling} />;

  async function importOne(): Promise<void> {
    const draft = await api.importRoutine();
    if (draft) await editRoutine(`import:${crypto.randomUUID()}`, () => draft);
  }
  const aside = (
    <button type="button" className="button" onClick={() => importing.run(importOne)}>
      Import…
    </button>
  );
  const row = (routine: SavedRoutine) => (
    <RoutineRow
      key={routine.id}
      routine={routine}
      focused={focus === routine.id}
      schedules={schedules.filter(({ work }) => 'routine' in work && work.routine === routine.id).length}
      onExported={setExported}
    />
  );
  const none = items?.every(({ id }) => id === SAMPLE_ID);
  return (
    <Page title="Routines" aside={aside}>
      <ProblemNote problem={importing.problem ?? problem} />
      {exported && (
        <Note tone="good" icon="check" role="status">
          Exported to <bdi className="prose">{exported}</bdi>. It holds no secret and no permission.
        </Note>
      )}
      {items && !none && (
        <section aria-label="Saved routines">
          <h2 className="eyebrow">Saved</h2>
          <ul className="library-list">{items.map(row)}</ul>
        </section>
      )}
      <ScheduleList focus={focus} />
      {none && (
        <>
          <EmptyState
            icon="clock"
            title="Do it once with Claude, then again for free"
            text="When a task has finished, choose “Save as routine”. Deskhand can then repeat it by itself, now or on a schedule, checking each step and asking you as usual."
          />
          <SampleOffer />
        </>
      )}
    </Page>
  );
}
