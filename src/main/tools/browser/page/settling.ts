import type { Dom } from './dom.ts';
import type { Timer } from './timers.ts';

export type Settling = ReturnType<typeof settlingKit>;

/** Waits for what input has set off inside the page: short timers, movement and redrawing. */
export function settlingKit(dom: Dom, timersName: string) {
  const LONGEST_ANIMATION_MS = 700;
  const ONLY_TINTS =
    /color|shadow|outline|background|filter|stroke|fill|^(computed)?offset$|^easing$|^composite$/i;
  const timers = (): Timer[] => [...(Reflect.get(globalThis, timersName)?.values() ?? [])];
  let [since, changedAt] = [0, 0];
  let complaints: string[] = [];

  const observer = new MutationObserver(() => {
    changedAt = performance.now();
  });
  addEventListener(
    'invalid',
    ({ target }) => {
      const field = target as HTMLInputElement;
      // A script's own check fires this too, but only the browser's refusal moves the focus there.
      requestAnimationFrame(() => {
        if (field.matches(':user-invalid:focus'))
          complaints.push(
            `The browser refuses “${dom.nameOf(field) || field.name}”: ${field.validationMessage}`,
          );
      });
    },
    true,
  );

  /** Call it just before the input. */
  function begin(): void {
    since = performance.now();
    complaints = [];
  }

  /** A timer of a length that was running already, or has run twice since, is the page's own loop. */
  function awaitsTimer(): boolean {
    const [all, now] = [timers().filter(({ due }) => due > since), performance.now()];
    const isLoop = ({ delay }: Timer): boolean => {
      const alike = all.filter((each) => each.delay === delay);
      return (
        alike.some(({ due }) => due - delay < since) || alike.filter(({ due }) => due < now - 50).length > 1
      );
    };
    // A timer fires a little after it is due.
    return all.some((timer) => timer.due > now - 10 && !isLoop(timer));
  }

  function isMoving(): boolean {
    return dom.page.getAnimations().some(({ playState, effect }) => {
      if (playState !== 'running' || !(effect instanceof KeyframeEffect)) return false;
      if (!(Number(effect.getComputedTiming().endTime) <= LONGEST_ANIMATION_MS)) return false;
      return Object.keys(effect.getKeyframes()[0] ?? {}).some((key) => !ONLY_TINTS.test(key));
    });
  }

  /** A hidden tab, or a frame that is out of sight, draws nothing. */
  const frame = (): Promise<unknown> =>
    new Promise((resolve) => {
      requestAnimationFrame(resolve);
      AbortSignal.timeout(dom.page.hidden ? 4 : 150).onabort = resolve;
    });

  async function painted(): Promise<void> {
    await frame();
    await frame();
  }

  async function atRest(): Promise<void> {
    for (const end = performance.now() + LONGEST_ANIMATION_MS; isMoving() && performance.now() < end; )
      await frame();
  }

  /** Gives what the browser had to say against the page's fields. */
  async function settle(patienceMs: number): Promise<string[]> {
    const start = performance.now();
    observer.observe(document, { subtree: true, childList: true, characterData: true });
    await frame();
    for (let busy = true; busy && performance.now() < start + patienceMs; ) {
      const before = performance.now();
      await frame();
      // Some pages never stop changing.
      busy = (changedAt >= before && before < start + patienceMs / 4) || awaitsTimer() || isMoving();
    }
    observer.disconnect();
    return complaints.splice(0);
  }

  return { begin, painted, atRest, isMoving, settle };
}
