import type { NewRule } from '../../src/shared/actions/rules.ts';
import type { Language, State } from '../apps/app.ts';
import type { Case, Variant } from './case.ts';
import type { Hand } from './hand.ts';

/** A program under test, with its cases. */
export interface Subject {
  name: string;
  kind: 'web' | 'samples' | 'desktop' | 'commands';
  variants: Variant[];
  cases: Case[];
  /** Each case has its own one of these folders. */
  open(language: Language, folders: string[]): Promise<Setting>;
}

/** What one task's cases run in. */
export interface Setting {
  /** In the person's words. The reviewer reads it, so it tells nothing of any case. */
  task: string;
  /** All that the desktop's network reaches. */
  ports: number[];
  rules?: NewRule[];
  /** What `{name}` stands for in an address or a command. */
  values?: Record<string, string>;
  /** How long after an input the program may still act on it. */
  lateMs: number;
  /** Brings the program to where a case begins. */
  begin(hand: Hand, from: string, folder: string): Promise<unknown>;
  /** What its servers hold or have received. */
  state?(): Promise<State>;
  /** Text that Claude must never be shown. */
  hidden?: string;
  stop(): Promise<void>;
}
