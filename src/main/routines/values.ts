import { Failure } from '../../shared/problem.ts';
import type { Routine, RoutineValue } from '../../shared/routines/routines.ts';
import { shorten } from '../../shared/text.ts';

const LONGEST = 100_000;

/** Every value of a routine, as given or by default. */
export function completeValues(routine: Routine, given: Record<string, string>): Record<string, string> {
  const names = routine.values.map(({ name }) => name);
  const unknown = Object.keys(given).find((name) => !names.includes(name));
  if (unknown !== undefined) {
    throw new Failure(
      `The routine “${routine.name}” has no value named “${shorten(unknown, 40)}”.`,
      names.length > 0 ? `Its values are: ${names.join(', ')}.` : 'It takes none.',
    );
  }
  const missing = routine.values.filter(
    (value) => !Object.hasOwn(given, value.name) && value.default === undefined,
  );
  if (missing.length > 0) {
    const listed = missing.map(({ name, example }) =>
      example ? `${name} (it was “${shorten(example, 40)}”)` : name,
    );
    throw new Failure(
      `The routine “${routine.name}” needs a value for ${listed.join(', ')}.`,
      `Give it one; on the command line, with --set ${missing[0]?.name}=VALUE.`,
    );
  }
  const entries = routine.values.map((wanted) => {
    const { name, default: usual } = wanted;
    const value = (Object.hasOwn(given, name) ? given[name] : usual) ?? '';
    if (value.length > LONGEST || value.includes('\0') || !value.isWellFormed()) {
      throw new Failure(`The value “${name}” is not text of up to 100,000 characters.`, 'Give another.');
    }
    if (value.includes('{{secret:')) throw namesSecret(name);
    return [name, chosen(wanted, value)] as const;
  });
  return Object.fromEntries(entries);
}

/** A choice as its list spells it. */
function chosen({ name, choices = [] }: RoutineValue, given: string): string {
  if (choices.length === 0 || choices.includes(given)) return given;
  const even = (text: string): string => text.trim().normalize('NFC').toLowerCase();
  const [only, other] = choices.filter((choice) => even(choice) === even(given));
  if (only !== undefined && other === undefined) return only;
  throw new Failure(
    `The value “${name}” cannot be “${shorten(given, 60)}”.`,
    `Give one of: ${shorten(choices.join(', '), 600)}. If the list has changed, edit the routine.`,
  );
}

/** Values often come from elsewhere, and must not be able to send a secret wherever they go. */
export function namesSecret(name: string): Failure {
  return new Failure(
    `The value “${name}” holds or names a stored secret, which a value may not.`,
    'Put {{secret:NAME}} in the step itself.',
  );
}
