import './film-strip.css';
import { useRef, useState } from 'react';
import type { Step } from '../../../shared/sessions/timeline.ts';
import { decisionOf, isRisky, passesFilter } from '../../../shared/wording/steps.ts';
import { indexAt } from '../../stores/selection.ts';
import type { Playback } from '../use-playback.ts';
import { FramePreview } from './frame-preview.tsx';
import { Thumbnail } from './thumbnail.tsx';
import { useListbox } from './use-listbox.ts';

interface Props {
  steps: Step[];
  current: Step | undefined;
  selected: number | undefined;
  playback: Playback;
  onSelect(seq: number | undefined): void;
}

const FRAME_WIDTH = 84;

export function FilmStrip(props: Props) {
  return props.steps.length > 0 ? <Frames {...props} /> : null;
}

/** A frame that was risky or went wrong has a dot, so that it can be found at a glance. */
function toneOf(step: Step) {
  if (passesFilter(step, 'errors')) return 'bad';
  return isRisky(step) && step.finished ? decisionOf(step).tone : undefined;
}

function Frames({ steps, current, selected, playback, onSelect }: Props) {
  const film = useRef<HTMLDivElement>(null);
  const [hovered, setHovered] = useState<{ index: number; centre: number }>();
  const previewed = hovered && steps[hovered.index];
  const label = playback.playing ? 'Stop playing' : 'Play the steps';
  const list = useListbox({
    items: steps,
    active: current ? indexAt(steps, current.seq) : -1,
    following: selected === undefined,
    horizontal: true,
    estimate: FRAME_WIDTH,
    onSelect,
  });
  return (
    <div ref={film} className="film">
      <button
        type="button"
        className="button square"
        aria-label={label}
        title={label}
        disabled={steps.length < 2}
        onClick={playback.toggle}
      >
        <svg aria-hidden="true" width="1em" height="1em" viewBox="0 0 16 16" fill="currentColor">
          <path d={playback.playing ? 'M3 2h3.5v12H3zM9.5 2H13v12H9.5z' : 'M4 1.5 14.5 8 4 14.5z'} />
        </svg>
      </button>
      {hovered && previewed && previewed !== current && (
        <FramePreview step={previewed} centre={hovered.centre} />
      )}
      {/* biome-ignore lint/a11y/useAriaPropsSupportedByRole: listProps gives the role */}
      {/* biome-ignore lint/a11y/noStaticElementInteractions: likewise */}
      <div
        className="film-strip"
        aria-label="Film strip"
        onWheel={({ currentTarget, deltaY }) => currentTarget.scrollBy({ left: deltaY })}
        onPointerLeave={() => setHovered(undefined)}
        {...list.listProps}
        onKeyDown={(event) => {
          setHovered(undefined);
          if (event.key !== ' ') return list.listProps.onKeyDown(event);
          event.preventDefault();
          playback.toggle();
        }}
      >
        <div className="film-frames" style={{ width: list.size }}>
          {list.virtualizer.getVirtualItems().map(({ index, start }) => {
            const step = steps[index];
            if (!step) return null;
            return (
              <div
                key={step.seq}
                ref={list.virtualizer.measureElement}
                className="film-frame"
                style={{ translate: `${start}px` }}
                data-tone={toneOf(step)}
                onPointerEnter={({ currentTarget }) => {
                  const { left, width } = currentTarget.getBoundingClientRect();
                  setHovered({
                    index,
                    centre: left + width / 2 - (film.current?.getBoundingClientRect().left ?? 0),
                  });
                }}
                {...list.optionProps(index)}
              >
                <Thumbnail step={step} />
                <span className="unseen">
                  Step {step.number}: {step.description.title}
                </span>
              </div>
            );
          })}
        </div>
      </div>
    </div>
  );
}
