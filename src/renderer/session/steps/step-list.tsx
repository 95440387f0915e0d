import './step-list.css';
import { useMemo } from 'react';
import type { Step, TimelineEntry } from '../../../shared/sessions/timeline.ts';
import { STEP_FILTERS, type StepFilter } from '../../../shared/wording/steps.ts';
import { indexAt } from '../../stores/selection.ts';
import { Icon } from '../../widgets/icon.tsx';
import { Segmented } from '../../widgets/segmented.tsx';
import type { Progress } from '../step-words.ts';
import { EntryRow, Said } from './entry-row.tsx';
import { useListbox } from './use-listbox.ts';

interface Props {
  task: string;
  rows: TimelineEntry[];
  /** Set while Claude works: the commentary that is arriving, which may be empty. */
  activity: string | undefined;
  selected: number | undefined;
  filter: StepFilter;
  onFilter(filter: StepFilter): void;
  progressOf(step: Step): Progress;
  onSelect(seq: number | undefined): void;
}

const TASK_ROW = { type: 'task', seq: 0 } as const;
const ROW_HEIGHT = 54;
const NONE = { approvals: 'No step was risky or needed approval.', errors: 'Nothing went wrong.' };

export function StepList({ task, rows, activity, selected, filter, onFilter, progressOf, onSelect }: Props) {
  const items = useMemo(() => (filter === 'all' ? [TASK_ROW, ...rows] : rows), [rows, filter]);
  const following = selected === undefined;
  const active = following ? items.length - 1 : indexAt(items, selected);
  const list = useListbox({ items, active, following, estimate: ROW_HEIGHT, onSelect });
  const newest = rows.findLast((row) => row.type === 'step');
  const thinking = activity === '' && (!newest || newest.finished);

  return (
    <>
      <div className="step-list-heading">
        <h2 className="eyebrow">Steps</h2>
        <Segmented label="Steps to show" choices={STEP_FILTERS} value={filter} onChange={onFilter} />
      </div>
      {filter !== 'all' && rows.length === 0 && (
        <p className="step-list-none muted" role="status">
          {NONE[filter]}
        </p>
      )}
      {/* biome-ignore lint/a11y/useAriaPropsSupportedByRole: listProps gives the role */}
      <div
        className="step-list"
        aria-label="Steps"
        data-area
        data-following={following || undefined}
        {...list.listProps}
      >
        <div className="step-list-rows" style={{ height: list.size }}>
          {list.virtualizer.getVirtualItems().map(({ index, start }) => {
            const item = items[index];
            if (!item) return null;
            return (
              <div
                key={item.seq}
                ref={list.virtualizer.measureElement}
                className="step-list-row"
                style={{ translate: `0 ${start}px` }}
                {...list.optionProps(index)}
              >
                {item.type === 'task' ? (
                  <Said who="Your task" text={task} />
                ) : (
                  <EntryRow entry={item} progress={item.type === 'step' ? progressOf(item) : 'over'} />
                )}
              </div>
            );
          })}
        </div>
        {/* Screen readers get the commentary once it is whole, as a row. */}
        <p className="step-list-activity prose" dir="auto" aria-hidden>
          {thinking ? <em>Claude is thinking…</em> : activity}
        </p>
      </div>
      {!list.pinned && (
        <div className="step-list-latest">
          <button type="button" className="button small" onClick={list.follow}>
            Go to the latest <Icon name="down" />
          </button>
        </div>
      )}
    </>
  );
}
