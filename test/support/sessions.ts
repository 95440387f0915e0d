/** Events for sessions that are written straight into a store, with no model involved. */
import { DEFAULT_SETTINGS } from '../../src/shared/tasks/settings.ts';
import { TaskDefaults } from '../../src/shared/tasks/tasks.ts';

export function started(task: string, desktop: any = { type: 'display', display: ':1' }): any {
  const options = { ...TaskDefaults.parse(DEFAULT_SETTINGS), desktop };
  return {
    type: 'session_started',
    display: desktop.display ?? ':1',
    task,
    options,
    workFolder: '/home/ada/work',
  };
}

export const ended = (answer: string, status = 'done'): any => ({ type: 'session_ended', status, answer });

/** A step that types some text. */
export function stepEvents(step: number, text: string, outcome = 'done', finished = {}): any[] {
  const target = { readable: true, role: 'entry', name: 'Note', program: 'Editor', window: 'Editor' };
  const description = {
    kind: 'type',
    title: `Type “${text}”`,
    summary: `Type “${text}” in Editor`,
    text,
    effect: { type: 'text', text, target },
  };
  return [
    { type: 'step_proposed', step, call: `call${step}`, tool: 'type', input: { text }, description },
    ...(outcome === 'done'
      ? [{ type: 'step_started', step, allowed: { by: 'mode', reason: 'Set to never ask' } }]
      : []),
    { type: 'step_finished', step, outcome, result: [], durationMs: 5, ...finished },
  ];
}
