import { type Routine, type RoutineStep, SLOT } from '../../../shared/routines/routines.ts';
import { fillSlots, textsOf } from '../../../shared/routines/texts.ts';
import { judgeCommand, unknownSurroundings } from '../../approval/shell/judge-command.ts';
import type { Allowance } from './stored.ts';

/** A mail address, a handle, a web address, an IBAN or a telephone number with its country. */
const RECIPIENT =
  /(^|\S)@[\p{L}\p{N}]|^\s*([a-z][a-z\d+.-]*:\/\/|www\.)|^\s*[a-z]{2}\d{2}( ?[a-z\d]){11,30}\s*$|^\s*\+\d[\d ()./-]{6,}$/iu;
const RECIPIENT_FIELD =
  /^\W*(to|b?cc)\W*$|recipient|payee|beneficiary|\biban\b|account n|e-?mail|address|phone|(send|share|pay|ship|forward) (to|with)/i;
const ORIGIN = /^(?:[a-z]+:\/\/)?[^/?#]*/i;
const MARK = 'varying-file';

export const namesRecipient = (text: string): boolean => text.length <= 2000 && RECIPIENT.test(text);

const slotsIn = (texts: (string | undefined)[]): string[] =>
  texts.flatMap((text) =>
    [...(text ?? '').matchAll(SLOT)].flatMap(([, kind, name]) =>
      kind === 'value' || kind === 'result' ? `${kind}:${name}` : [],
    ),
  );

/** Code that cannot be read may run a file, unless the file comes after a script of its own. */
function mayRunFile(template: string, slot: string): boolean {
  const command = fillSlots(template, (kind, name) => (`${kind}:${name}` === slot ? MARK : 'x'));
  const { findings, parts } = judgeCommand(
    { shell: 'bash', command, cwd: '/work' },
    unknownSurroundings('/'),
  );
  if (!findings.some(({ risk }) => risk === 'unknown')) return false;
  const operands = parts.map((words) => words.filter((word) => !word.startsWith('-')));
  const count = (text: string): number => text.split(MARK).length - 1;
  const early = operands.some((words) => count(words.slice(0, 2).join(' ')) > 0);
  return early || count(operands.flat().join(' ')) < count(command);
}

/** Whether the step's control is known as a recipient's: by its name, or by that of the list that it is picked from. */
function isForRecipient(step: RoutineStep | undefined, before?: RoutineStep): boolean {
  if (!step || !('target' in step)) return false;
  const { name, caption, role } = step.target;
  const labels = [name, caption, 'selector' in step && step.selector, 'listed' in step && step.listed?.name];
  if (labels.some((label) => label && RECIPIENT_FIELD.test(label.replace(SLOT, '')))) return true;
  return /item$|^option$/.test(role) && isForRecipient(before);
}

function locksOfStep(
  step: RoutineStep,
  before: RoutineStep | undefined,
  isAllowed: boolean,
  files: string[],
): [string[], string][] {
  const inputs = slotsIn(textsOf(step, 'input'));
  const target = 'target' in step ? step.target : undefined;
  const url = step.type === 'open' ? step.url : target?.url;
  const site: [string[], string] = [slotsIn([ORIGIN.exec(url ?? '')?.[0]]), 'says which site is used'];
  if (target?.place === 'address-bar') return [[inputs, 'is typed as an address']];
  if (target?.place === 'terminal' || target?.place === 'launcher') return [[inputs, 'is part of a command']];
  if (isForRecipient(step, before))
    return [site, [slotsIn(textsOf(step, 'input', 'choice')), 'names a recipient or an address']];
  if (!isAllowed) return [site];
  if (step.type === 'command') {
    const isData = (slot: string): boolean =>
      files.includes(slot) && step.shell !== 'powershell' && !mayRunFile(step.command, slot);
    return [[inputs.filter((slot) => !isData(slot)), 'is part of a command']];
  }
  if (step.type === 'call' || step.type === 'page_call') {
    const attached = step.tool === 'browser_attach' ? files : [];
    return [site, [inputs.filter((slot) => !attached.includes(slot)), 'is given to a tool']];
  }
  return 'path' in step ? [[slotsIn([step.path]), 'says which file is changed']] : [site];
}

/**
 * What may not vary under a lasting approval of these things, as `value:NAME` or `result:NAME`, and why. Each reason
 * completes "It …".
 */
export function locksOf({ steps, values }: Routine, allows: readonly Allowance[]): Map<string, string> {
  const files = [
    ...values.flatMap(({ kind, name }) => (kind === 'file' ? `value:${name}` : [])),
    ...steps.flatMap((step) =>
      step.type === 'read' && step.from === 'download' ? `result:${step.name}` : [],
    ),
  ];
  const allowed = new Set(allows.flatMap((each) => ('index' in each ? each.index : [])));
  return new Map(
    steps
      .flatMap((step, index) => locksOfStep(step, steps[index - 1], allowed.has(index), files))
      .flatMap(([slots, reason]) => slots.map((slot) => [slot, reason] as const)),
  );
}
