import { useEffect, useState } from 'react';

/** The time, renewed each second while `ticking`. Otherwise no timer runs. */
export function useNow(ticking: boolean): number {
  const [, setTicks] = useState(0);
  useEffect(() => {
    if (!ticking) return;
    const timer = setInterval(() => setTicks((ticks) => ticks + 1), 1000);
    return () => clearInterval(timer);
  }, [ticking]);
  return Date.now();
}
