import './stage.css';
import { type ReactNode, useEffect, useEffectEvent, useState } from 'react';
import { isLive } from '../../../shared/sessions/summary.ts';
import type { Step, Timeline } from '../../../shared/sessions/timeline.ts';
import { formatDuration, showInvisible } from '../../../shared/text.ts';
import { LiveView } from '../../desktops/live-view.tsx';
import { screenOf } from '../../desktops/session-screen.ts';
import { UndoEdit } from '../../desktops/undo-edit.tsx';
import { useDesktops } from '../../desktops/use-desktops.ts';
import { EmptyState } from '../../widgets/empty-state.tsx';
import { MarkedPicture } from '../../widgets/marked-picture.tsx';
import { Note } from '../../widgets/note.tsx';
import { Segmented } from '../../widgets/segmented.tsx';
import { type Progress, pictureAfter, resultText, stepDetail, thumbnailOf } from '../step-words.ts';
import { resultViewOf, typedViewOf } from './result-views.tsx';

interface Props {
  timeline: Timeline;
  step: Step | undefined;
  progress: Progress;
  following: boolean;
  /** What the step has printed so far. */
  output: string | undefined;
  onFollow(): void;
}

/** One way of looking at a step. With several, the person can switch between them. */
type Faces = Record<string, ReactNode>;

function facesOf(step: Step, progress: Progress, output: string | undefined): Faces {
  const { before, description, number } = step;
  const result = resultViewOf(step, progress, output);
  const after = pictureAfter(step);
  const faces: Faces = result ? { Result: result } : {};
  if (
    before &&
    typeof thumbnailOf(step) !== 'string' &&
    (description.kind !== 'look' || description.mark || !after)
  ) {
    faces.Before = (
      <MarkedPicture picture={before} mark={description.mark} alt={`The screen before step ${number}`} />
    );
  }
  if (after)
    faces.After = (
      <MarkedPicture
        picture={after}
        changed={step.finished?.changed}
        alt={`The screen after step ${number}`}
      />
    );
  const typed = typedViewOf(step);
  return typed ? { ...faces, Text: typed } : faces;
}

export function Stage({ timeline, step, progress, following, output, onFollow }: Props) {
  const [choice, setChoice] = useState<{ step: number; face: string }>();
  const { screen, summary, request, pause } = timeline;
  const live = screenOf(timeline, useDesktops());
  const takeover = pause?.reason === 'takeover';
  const showLive = useEffectEvent(() => {
    setChoice(undefined);
    onFollow();
  });
  useEffect(() => void (takeover && showLive()), [takeover]);
  // A request is about its marked picture or its diff. The live view stays open meanwhile, and reads nothing.
  const asksHere = request && (request.picture ?? step?.description.diff);
  const faces: Faces = {
    ...(live && following && !asksHere && { Live: null }),
    ...(step && facesOf(step, progress, output)),
  };
  const names = Object.keys(faces);
  // Watching, one wants the screen as it is now; looking back, the place where the action landed.
  const preferred = [
    choice?.step === step?.number && choice?.face,
    // A command's output is all that moves while it runs.
    (takeover || !(progress === 'open' && output && !step?.finished)) && 'Live',
    !following && step?.description.mark && 'Before',
    step?.description.kind !== 'browser' && 'Result',
    'After',
    ...names,
  ];
  const shown = preferred.find((name) => name && name in faces) || undefined;
  const first = following
    ? screen
    : (timeline.entries.find((entry) => entry.type === 'step')?.before ?? screen);
  const failure =
    step?.finished?.outcome === 'failed' && !faces.Result && shown !== 'Live' && resultText(step);

  return (
    <section
      className="stage"
      aria-label="Stage"
      data-repeats-card={(progress === 'waiting' && shown === 'Result') || undefined}
    >
      {live && (
        <LiveView
          key={live.key}
          source={live.source}
          usable={live.usable}
          eager={takeover}
          hidden={shown !== 'Live'}
          poster={screen}
        />
      )}
      {shown ? (
        faces[shown]
      ) : first ? (
        <MarkedPicture picture={first} alt="The screen" />
      ) : isLive(summary.status) ? (
        <EmptyState
          icon="screen"
          title="Getting the desktop ready"
          text="Its screen appears here in a moment."
        />
      ) : (
        <EmptyState icon="screen" title="No pictures" text="This session ended before it saw the screen." />
      )}
      {failure && (
        <Note tone="bad" icon="alert">
          <p className="stage-failure" title={failure}>
            {failure}
          </p>
        </Note>
      )}
      {step && progress !== 'waiting' && !(takeover && shown === 'Live') && (
        <div className="stage-caption">
          <Caption step={step} progress={progress} />
          {request && !following && (
            <button type="button" className="button small" onClick={onFollow}>
              Show the waiting step
            </button>
          )}
          {shown && names.length > 1 && (
            <Segmented
              label="Show"
              choices={Object.fromEntries(names.map((name) => [name, name]))}
              value={shown}
              onChange={(face) => setChoice({ step: step.number, face })}
            />
          )}
          {step.finished?.view?.type === 'edit' && (
            <UndoEdit key={step.number} session={summary.id} step={step} />
          )}
        </div>
      )}
    </section>
  );
}

function Caption({ step, progress }: { step: Step; progress: Progress }) {
  const { description, finished, allowed } = step;
  const summary = showInvisible(description.summary);
  const ms = allowed && finished?.durationMs;
  const took = ms !== undefined && (ms < 1000 ? `${Math.round(ms)} ms` : formatDuration(ms));
  const detail = [`Step ${step.number}`, stepDetail(step, progress).text, took].filter(Boolean).join(' · ');
  return (
    <div className="grow" title={`${summary}\n${detail}`}>
      <p className="one-line field-label">{summary}</p>
      <p className="one-line hint">{detail}</p>
    </div>
  );
}
