import { Failure } from './problem.ts';
import type { Settings } from './tasks/settings.ts';

/** Something that was stored and can no longer be read. It is shown until the person acknowledges it. */
export type Loss =
  /** `keptAs` is unset when the file had been removed. */
  | { type: 'database'; keptAs?: string }
  | { type: 'document'; collection: string; name: string }
  /** Some may be gone, and nothing is left that tells which. */
  | { type: 'unknown'; of: 'documents' | 'tasks' | 'sessions' }
  | { type: 'tasks' | 'sessions' | 'titles'; count: number }
  /** Part of a session's record. */
  | { type: 'events'; session: string; title: string };

export type RecordedLoss = Loss & { id: string };

/** The default of any other setting may allow more than the person's choice did. */
const HARMLESS: readonly string[] = [
  'model',
  'effort',
  'capture',
  'input',
  'eventCommand',
  'theme',
  'parallel',
  'retentionDays',
  'welcomed',
] satisfies (keyof Settings)[];

export function mayInclude(loss: Loss, ...settings: (keyof Settings)[]): boolean {
  if (loss.type === 'unknown') return loss.of === 'documents';
  return (
    loss.type === 'document' && loss.collection === 'settings' && settings.some((name) => name === loss.name)
  );
}

/** Whether a task might now do what the person had ruled out. */
export function holdsTasks(loss: Loss): boolean {
  if (loss.type !== 'document') return loss.type === 'unknown' && loss.of === 'documents';
  if (loss.collection === 'settings') return !HARMLESS.includes(loss.name);
  return loss.collection === 'rules' || loss.collection === 'losses';
}

export class OnHold extends Failure {
  constructor() {
    super(
      'Tasks are on hold, because rules or settings were lost.',
      'Check them in Settings, then acknowledge the loss in the panel or with “deskhand acknowledge”.',
      { remedy: 'settings' },
    );
  }
}
