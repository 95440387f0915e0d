import { type RefObject, useEffect, useState } from 'react';
import type { ShownRequest } from '../../../shared/ipc/approvals.ts';
import { api } from '../../bridge.ts';

const CHECK_MS = 100;
/** As long as a card's buttons wait. */
const CHECKS_IN_SIGHT = 6;

/** Where an element is, if its middle can be seen in the page. */
function areaInSight(element: Element | null | undefined): ShownRequest['area'] | undefined {
  if (!element || document.hidden) return undefined;
  const { x, y, width, height } = element.getBoundingClientRect();
  if (!element.contains(document.elementFromPoint(x + width / 2, y + height / 2))) return undefined;
  const share = (length: number, whole: number) => Math.min(1, Math.max(0, length / whole));
  return {
    x: share(x, innerWidth),
    y: share(y, innerHeight),
    width: share(width, innerWidth),
    height: share(height, innerHeight),
  };
}

/**
 * Tells the main process while a card has been in sight for long enough that a global shortcut may answer it.
 * Gives whether it has said so.
 */
export function useOnShow(card: RefObject<HTMLElement | null>, session: string, id: string, wanted: boolean) {
  const [onShow, setOnShow] = useState(false);
  useEffect(() => {
    if (!wanted) return;
    let checks = 0;
    let told = 'null';
    function tell(request: ShownRequest | null): void {
      const text = JSON.stringify(request);
      if (text === told) return;
      told = text;
      api.setShownRequest(request).then(
        () => setOnShow(request !== null),
        () => {},
      );
    }
    function check(): void {
      const area = areaInSight(card.current);
      checks = area ? checks + 1 : 0;
      tell(area && checks >= CHECKS_IN_SIGHT ? { session, id, area } : null);
    }
    const timer = setInterval(check, CHECK_MS);
    document.addEventListener('visibilitychange', check);
    return () => {
      clearInterval(timer);
      document.removeEventListener('visibilitychange', check);
      tell(null);
    };
  }, [card, session, id, wanted]);
  return onShow;
}
