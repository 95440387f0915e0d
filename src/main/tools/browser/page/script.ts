import { type Aiming, aimingKit } from './aiming.ts';
import { type Dom, domKit } from './dom.ts';
import { factsKit } from './facts.ts';
import { guardKit } from './guard.ts';
import { type Reading, readingKit } from './reading.ts';

/** Deskhand's helpers in one document. Only a handle leads to them, so the page cannot renumber its controls. */
export interface PageScript {
  dom: Dom;
  facts: ReturnType<typeof factsKit>;
  reading: Reading;
  aiming: Aiming;
}

export const SCRIPT_SOURCE = `((dom) => ({
  dom, facts: (${factsKit})(dom), reading: (${readingKit})(dom), aiming: (${aimingKit})(dom),
}))((${domKit})((${guardKit})()))`;
