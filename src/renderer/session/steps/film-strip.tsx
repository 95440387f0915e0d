import './film-strip.css';
import type { Step } from '../../../shared/timeline.ts';
import { indexAt } from '../selection.ts';
import { Thumbnail } from './thumbnail.tsx';
import { useListbox } from './use-listbox.ts';

interface Props {
  steps: Step[];
  current: Step | undefined;
  selected: number | undefined;
  onSelect(seq: number | undefined): void;
}

const FRAME_WIDTH = 84;

export function FilmStrip(props: Props) {
  return props.steps.length > 0 ? <Frames {...props} /> : null;
}

function Frames({ steps, current, selected, onSelect }: Props) {
  const list = useListbox({
    items: steps,
    active: current ? indexAt(steps, current.seq) : -1,
    following: selected === undefined,
    horizontal: true,
    estimate: FRAME_WIDTH,
    onSelect,
  });
  return (
    // biome-ignore lint/a11y/useAriaPropsSupportedByRole: listProps gives the role
    <div
      className="film-strip"
      aria-label="Film strip"
      onWheel={({ currentTarget, deltaY }) => currentTarget.scrollBy({ left: deltaY })}
      {...list.listProps}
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
              title={`Step ${step.number}: ${step.description.title}`}
              {...list.optionProps(index)}
            >
              <Thumbnail step={step} />
            </div>
          );
        })}
      </div>
    </div>
  );
}
