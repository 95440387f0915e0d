import type { Effect } from '../../shared/actions/effects.ts';
import type { Authority, Finding, Outgoing } from '../../shared/actions/verdicts.ts';

/** Something that a card would be about. `index` is the routine's step that it comes from. */
export type Matter =
  | { type: 'step'; index?: number; effect: Effect; findings: readonly Finding[] }
  /** `deferred` says that the step is unknown, and ran only because its requests are held. */
  | { type: 'request'; index?: number; deferred: boolean; outgoing: Outgoing; findings: readonly Finding[] }
  | { type: 'connection'; index?: number; program?: string; address: string }
  | { type: 'file'; path: string };

/** A way to have a cover take in what it did not foresee. */
export interface Extension {
  text: string;
  scope: 'batch' | 'always';
  add(): Promise<void>;
}

/** What the person approved before a replay began. */
export interface Cover {
  /** Gives, for each matter, why it needs no card. It looks afresh, so a revoked approval ends at once. */
  covers(matters: readonly Matter[]): Promise<(Authority | undefined)[]>;
  extension(matters: readonly Matter[]): Promise<Extension | undefined>;
}
