import { Failure, parseOrFail } from '../problem.ts';
import { isReading, type Reading, Routine, type RoutineStep, SLOT, slotFor, takesFiles } from './routines.ts';
import { textsOf } from './texts.ts';

function refuse(cause: string): never {
  throw new Failure(cause, 'Correct the routine and try again.');
}

const hasTwins = (names: string[]): boolean => new Set(names).size < names.length;

function checkReading(step: Reading, earlier: readonly RoutineStep[], where: string): void {
  if (step.from === 'output' && !earlier.some(({ id }) => id === step.of))
    refuse(`${where} reads the output of a step that does not come before it.`);
  if (step.from === 'look' && !step.tool) refuse(`${where} names no tool to look with.`);
  if (step.type === 'read' && step.pattern.split(slotFor(step.name, 'result')).length !== 2)
    refuse(
      `${where} must have ${slotFor(step.name, 'result')} once in its pattern, where the wanted text is.`,
    );
  if (step.type === 'check' && !step.pattern.replaceAll('{{any}}', '').trim())
    refuse(`${where} checks for nothing.`);
}

/** Checks what the schema cannot: that the parts of a routine fit together. It drops what is no part of one. */
export function checkRoutine({ name, goal, values, steps, outputs, recordedWith }: Routine): Routine {
  const routine = parseOrFail(Routine, { name, goal, values, steps, outputs, recordedWith }, 'The routine');
  const reads = steps.flatMap((step) => (step.type === 'read' ? step.name : []));
  if (hasTwins(values.map((value) => value.name))) refuse('Two values have the same name.');
  if (hasTwins(reads)) refuse('Two results have the same name.');
  if (hasTwins(outputs?.map((output) => output.name) ?? [])) refuse('Two outputs have the same name.');
  if (hasTwins(steps.map(({ id }) => id))) refuse('Two steps have the same id.');
  // A default would let a routine's file help itself to one of the person's.
  const preset = values.find((value) => takesFiles(value) && value.default !== undefined);
  if (preset) refuse(`The value “${preset.name}” is a file, and so cannot have a default.`);

  const taken: string[] = [];
  function checkSlots(text: string, where: string): void {
    for (const [slot, kind, key = ''] of text.matchAll(SLOT)) {
      if (kind === 'value' && !values.some((value) => value.name === key && value.kind !== 'files'))
        refuse(`${where} uses the value “${key}”, which the routine does not list.`);
      if (kind === 'folder' && !/^(work|home|name)$/.test(key))
        refuse(`${where} uses ${slot}, which is no folder.`);
      // In a routine of version 1, that is plain text.
      if (kind === 'result' && (reads.length > 0 || outputs) && !taken.includes(key))
        refuse(`${where} uses the result “${key}”, which no step before it takes.`);
    }
  }
  checkSlots(goal, 'The goal');
  for (const [index, step] of steps.entries()) {
    const where = `Step ${index + 1}`;
    if (isReading(step)) checkReading(step, steps.slice(0, index), where);
    if (step.type === 'read') taken.push(step.name);
    checkSlots(textsOf(step).join('\n'), where);
    if (step.optional && step.optional !== steps[index - 1]?.optional && !('target' in step))
      refuse(`${where} cannot begin optional steps, since it has no target to show whether they apply.`);
  }
  for (const output of outputs ?? []) checkSlots(output.text, `The output “${output.name}”`);
  return routine;
}
