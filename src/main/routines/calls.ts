import { Failure } from '../../shared/problem.ts';
import { CONNECTOR_TOOL, mapArguments } from '../../shared/routines/connector-steps.ts';
import type { Act, RoutineStep } from '../../shared/routines/routines.ts';
import type { Slots } from './slots.ts';

export const EDITOR = 'str_replace_based_edit_tool';
/** The tools with kinds of step of their own, which check a target or keep a value from being code. */
const HAS_OWN_STEPS = new RegExp(
  `^(computer|bash|run_shell|${EDITOR}|write_file|undo_edit|browser_(navigate|click|type|(new|switch|close)_tab))$`,
);

interface Call {
  name: string;
  input: object;
}

/** The call that a step makes, but for where its target is. It throws a Failure for a value that cannot go there. */
export function callFor(step: Act, slots: Slots, earlier: readonly RoutineStep[]): Call {
  const call = (name: string, input: object): Call => ({ name, input: JSON.parse(JSON.stringify(input)) });
  const computer = (action: string, input: object): Call => call('computer', { action, ...input });
  const edit = (command: string, path: string, input: object): Call =>
    call(EDITOR, { command, path: slots.path(path), ...input });
  switch (step.type) {
    case 'pointer':
      return computer(step.gesture, {
        text: step.held,
        scroll_direction: step.direction,
        scroll_amount: step.amount,
      });
    case 'type':
      return computer('type', { text: slots.typed(step, earlier) });
    case 'key':
      return step.seconds === undefined
        ? computer('key', { text: step.keys, repeat: step.repeat })
        : computer('hold_key', { text: step.keys, duration: step.seconds });
    case 'wait':
      return computer('wait', { duration: step.seconds });
    case 'command': {
      const { shell, folder, seconds: timeout, restart, desktop } = step;
      const command = slots.command(step.command, shell);
      return shell
        ? call('run_shell', { command, shell, timeout, desktop, cwd: folder && slots.path(folder) })
        : call('bash', { command, restart });
    }
    case 'write':
      return step.create
        ? edit('create', step.path, { file_text: slots.text(step.text) })
        : call('write_file', { path: slots.path(step.path), content: slots.text(step.text) });
    case 'replace':
      return edit('str_replace', step.path, {
        old_str: slots.text(step.old),
        new_str: slots.text(step.text),
      });
    case 'insert':
      return edit('insert', step.path, { insert_line: step.line, insert_text: slots.text(step.text) });
    case 'undo':
      return call('undo_edit', { path: slots.path(step.path) });
    case 'open':
      return call(step.newTab ? 'browser_new_tab' : 'browser_navigate', { url: slots.url(step.url) });
    case 'page_click':
      return call('browser_click', {
        selector: step.selector && slots.selector(step.selector),
        text: step.text && slots.text(step.text),
        how: step.how,
      });
    case 'page_type':
      return call('browser_type', {
        selector: step.selector && slots.selector(step.selector),
        text: slots.typed(step, earlier),
        clear: step.clear,
      });
    case 'tab':
      return call(`browser_${step.verb}_tab`, { index: step.index });
    case 'call':
    case 'page_call':
      if (step.tool === CONNECTOR_TOOL)
        return call(
          step.tool,
          mapArguments(step.input, (text) => slots.text(text)),
        );
      if (!HAS_OWN_STEPS.test(step.tool)) return call(step.tool, slots.input(step.tool, step.input));
      throw new Failure(
        `A “${step.type}” step cannot use the tool “${step.tool}”.`,
        'Use that tool’s own kind of step.',
      );
  }
}
