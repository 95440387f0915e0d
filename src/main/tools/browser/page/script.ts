import { aimingKit } from './aiming.ts';
import { type Dom, domKit } from './dom.ts';
import { factsKit } from './facts.ts';
import { guardKit } from './guard.ts';
import { locatingKit } from './locating.ts';
import { readingKit } from './reading.ts';
import { searchingKit } from './searching.ts';
import { settlingKit } from './settling.ts';
import { TIMERS } from './timers.ts';
import { workingKit } from './working.ts';

const KITS = { aimingKit, factsKit, locatingKit, readingKit, searchingKit, settlingKit, workingKit };

function assemble(dom: Dom, kits: typeof KITS, timersName: string) {
  const [reading, aiming, settling] = [
    kits.readingKit(dom),
    kits.aimingKit(dom),
    kits.settlingKit(dom, timersName),
  ];
  const commands = {
    ...kits.searchingKit(dom, reading, aiming),
    ...kits.locatingKit(dom, reading, aiming, settling, kits.factsKit(dom)),
    ...kits.workingKit(dom, reading, aiming),
    read: reading.read,
    retire: reading.retire,
    begin: settling.begin,
    painted: settling.painted,
    settle: settling.settle,
    misleadsScripts: dom.misleadsScripts,
    contentType: () => dom.page.contentType,
    /** The document's own file in base64, as a page made it or the cache has it. */
    async ownBytes(most: number): Promise<string | undefined> {
      const blob = await (
        await fetch(location.href, { cache: 'only-if-cached', mode: 'same-origin' })
      ).blob();
      if (blob.size > most) return undefined;
      const reader = new FileReader();
      await new Promise((resolve) => Object.assign(reader, { onloadend: resolve }).readAsDataURL(blob));
      return `${reader.result}`.split(',').at(-1);
    },
  };
  return {
    commands,
    element: (ref: number) => reading.element(ref),
    /** One text crosses much quicker than many values. `next` is the first ref that no document has used. */
    async run(name: string, given: unknown[], next: number): Promise<string> {
      reading.counter.next = Math.max(reading.counter.next, next);
      const value = await Reflect.apply(Reflect.get(commands, name), undefined, given);
      // Some libraries give arrays a `toJSON` of their own.
      return JSON.stringify({ value, next: reading.counter.next }, function (key) {
        return this[key];
      });
    },
  };
}

/** Deskhand's helpers in one document. Only a handle leads to them, so the page cannot renumber its controls. */
export type PageScript = ReturnType<typeof assemble>;
export type Commands = PageScript['commands'];

const kits = Object.entries(KITS).map(([name, kit]) => `${name}: ${kit}`);
export const SCRIPT_SOURCE = `(${assemble})((${domKit})((${guardKit})()), { ${kits.join()} }, '${TIMERS}')`;
