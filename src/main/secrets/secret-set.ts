import { Failure, type Problem } from '../../shared/problem.ts';
import { placeholderFor, SECRET_PLACEHOLDER, type SecretInfo, secretNamesIn } from '../../shared/secrets.ts';
import { createRedactor, linesOfSecret, type Redactor } from './redactor.ts';

/** The secrets of one run, with their values at hand. */
export interface SecretSet extends Redactor {
  infos: SecretInfo[];
  /** The names in a text's placeholders, known or not. */
  namesIn(text: string): string[];
  /** Fills in placeholders. It fails on one that is unknown or could not be read. */
  reveal(text: string): string;
}

export interface LoadedSecret {
  info: SecretInfo;
  /** Or why it could not be read, which matters only to a task that uses it. */
  value: string | Problem;
}

/** Not a secret's placeholder, so that nothing can ever fill it in. */
export const API_KEY_MARK = '[API key]';
/** Local proxies take any word as a key, and hiding a word like "test" would garble ordinary text. */
const SHORTEST_KEY = 8;

export function createSecretSet(secrets: LoadedSecret[] = [], apiKeys: string[] = []): SecretSet {
  const values = new Map(secrets.map(({ info, value }) => [info.name, value]));

  function valueFor(name: string): string {
    const value = values.get(name);
    if (typeof value === 'string') return value;
    if (value) throw new Failure(`The secret “${name}” could not be read. ${value.cause}`, value.fix);
    const known = [...values.keys()].map((each) => placeholderFor(each)).join(', ');
    throw new Failure(
      `There is no secret named “${name}”.`,
      known ? `The stored secrets are ${known}.` : 'None are stored; they can be added in Settings.',
    );
  }

  function lineOf(name: string, number: number): string {
    const line = linesOfSecret(valueFor(name))[number - 1];
    if (line !== undefined) return line;
    throw new Failure(`The secret “${name}” has no line ${number}.`, `${placeholderFor(name)} is all of it.`);
  }

  return {
    infos: secrets.map(({ info }) => info),
    namesIn: secretNamesIn,
    reveal: (text) =>
      text.replace(SECRET_PLACEHOLDER, (_placeholder, name: string, line?: string) =>
        line ? lineOf(name, Number(line)) : valueFor(name),
      ),
    ...createRedactor([
      ...apiKeys
        .filter((key) => key.length >= SHORTEST_KEY)
        .map((value) => ({ value, placeholder: () => API_KEY_MARK })),
      ...secrets.flatMap(({ info, value }) =>
        typeof value === 'string'
          ? [{ value, placeholder: (line?: number) => placeholderFor(info.name, line) }]
          : [],
      ),
    ]),
  };
}
