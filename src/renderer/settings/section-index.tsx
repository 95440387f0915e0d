import { useEffect, useState } from 'react';
import { go, useNavigation } from '../stores/navigation.ts';

/** A section counts as the current one until its end has scrolled to within this of the top. */
const TOP_MARGIN_PX = 120;

export const sectionId = (title: string): string => `settings-${title.toLowerCase().replaceAll(' ', '-')}`;
const find = (title: string) => document.getElementById(sectionId(title));

/** Links to the sections, which mark the one in view. */
export function SectionIndex({ titles }: { titles: string[] }) {
  const route = useNavigation((state) => state.route);
  const [current, setCurrent] = useState(titles[0]);
  useEffect(() => {
    const asked = route.view === 'settings' && route.section ? find(route.section) : null;
    asked?.scrollIntoView();
    asked?.focus({ preventScroll: true });
    function mark(): void {
      const inView = titles.filter((title) => {
        const box = find(title)?.getBoundingClientRect();
        return box && box.bottom > TOP_MARGIN_PX && box.top < innerHeight;
      });
      // The last sections cannot scroll to the top, so the one that was chosen goes first.
      setCurrent(inView.find((title) => find(title) === document.activeElement) ?? inView[0]);
    }
    mark();
    window.addEventListener('scroll', mark, { capture: true, passive: true });
    return () => window.removeEventListener('scroll', mark, { capture: true });
  }, [route, titles]);

  return (
    <nav className="settings-index" aria-label="Sections">
      {titles.map((title) => (
        <a
          key={title}
          href={`#${sectionId(title)}`}
          draggable={false}
          aria-current={title === current ? 'location' : undefined}
          onClick={(event) => {
            event.preventDefault();
            go({ view: 'settings', section: title });
          }}
        >
          {title}
        </a>
      ))}
    </nav>
  );
}
