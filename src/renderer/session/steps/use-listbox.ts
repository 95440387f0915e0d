import { defaultRangeExtractor, useVirtualizer } from '@tanstack/react-virtual';
import { type KeyboardEvent, useCallback, useId, useLayoutEffect, useRef, useState } from 'react';
import { indexAfterKey } from '../../stores/selection.ts';

/** How near the end still counts as being there, in pixels. */
const END_SLACK = 24;

interface Options {
  /** In order. Their `seq` is what gets selected. */
  items: readonly { seq: number }[];
  /** The index of the current item, or -1. */
  active: number;
  /** True while nothing is selected. */
  following: boolean;
  horizontal?: boolean;
  estimate: number;
  onSelect(seq: number | undefined): void;
}

/**
 * A virtualised list that is one tab stop and works with arrow keys. It stays at its end as it grows,
 * unless the person has selected something or scrolled back.
 */
export function useListbox({ items, active, following, horizontal = false, estimate, onSelect }: Options) {
  const id = useId();
  const scroller = useRef<HTMLDivElement>(null);
  const last = useRef({ offset: 0, room: 0 });
  const [scrolledAway, setScrolledAway] = useState(false);
  const virtualizer = useVirtualizer({
    count: items.length,
    horizontal,
    overscan: 6,
    getScrollElement: () => scroller.current,
    estimateSize: () => estimate,
    // A screen reader's cursor must stay in the page, however far the list has scrolled.
    rangeExtractor: useCallback(
      (range: Parameters<typeof defaultRangeExtractor>[0]) =>
        [...new Set([...defaultRangeExtractor(range), active])]
          .filter((index) => index >= 0)
          .sort((a, b) => a - b),
      [active],
    ),
  });
  const size = virtualizer.getTotalSize();
  const pinned = following && !scrolledAway;

  const toEnd = useCallback(
    () => scroller.current?.scrollTo({ [horizontal ? 'left' : 'top']: 1e9 }),
    [horizontal],
  );
  useLayoutEffect(() => {
    const element = scroller.current;
    if (!pinned || !element) return;
    toEnd();
    const observer = new ResizeObserver(toEnd);
    for (const box of [element, ...element.children]) observer.observe(box);
    return () => observer.disconnect();
  }, [pinned, toEnd]);
  useLayoutEffect(() => {
    if (following) setScrolledAway(false);
  }, [following]);
  useLayoutEffect(() => {
    const element = scroller.current;
    if (following || active < 0 || !element) return;
    const reveal = () => virtualizer.scrollToIndex(active);
    reveal();
    const observer = new ResizeObserver(reveal);
    observer.observe(element);
    return () => observer.disconnect();
  }, [following, active, virtualizer]);

  function follow(): void {
    setScrolledAway(false);
    onSelect(undefined);
  }

  function onScroll(): void {
    const element = scroller.current;
    if (!element) return;
    const offset = horizontal ? element.scrollLeft : element.scrollTop;
    const room = horizontal
      ? element.scrollWidth - element.clientWidth
      : element.scrollHeight - element.clientHeight;
    // Rows that turn out smaller than estimated also move the list back, but only the person moves it further.
    const movedBack = last.current.offset - offset > Math.max(0, last.current.room - room) + 1;
    if (room - offset <= END_SLACK) setScrolledAway(false);
    else if (movedBack) setScrolledAway(true);
    last.current = { offset, room };
  }

  function onKeyDown(event: KeyboardEvent): void {
    if (event.altKey || event.ctrlKey) return;
    const item = items[indexAfterKey(event.key, active, items.length) ?? -1];
    if (item) onSelect(item.seq);
    else if (event.key === 'End' || event.key === 'Escape') follow();
    else return;
    event.preventDefault();
  }

  return {
    virtualizer,
    size,
    pinned,
    follow,
    listProps: {
      ref: scroller,
      role: 'listbox',
      tabIndex: 0,
      'aria-orientation': horizontal ? 'horizontal' : 'vertical',
      'aria-activedescendant': active >= 0 ? `${id}-${active}` : undefined,
      onScroll,
      onKeyDown,
    } as const,
    optionProps: (index: number) =>
      ({
        id: `${id}-${index}`,
        role: 'option',
        'aria-selected': index === active,
        'aria-posinset': index + 1,
        'aria-setsize': items.length,
        'data-index': index,
        onClick: () => onSelect(items[index]?.seq),
      }) as const,
  };
}
