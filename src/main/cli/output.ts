import { showInvisible } from '../../shared/text.ts';

/** Control characters could move the cursor or restyle a terminal, so they are spelled out. */
export function inert(text: string): string {
  return text.replaceAll('\r\n', '\n').replace(/[^\P{Cc}\n\t]|[\u202a-\u202e\u2066-\u2069]/gu, showInvisible);
}

export function write(text: string): void {
  process.stdout.write(inert(text));
}

export function print(text = ''): void {
  write(`${text}\n`);
}

export function printJson(value: unknown): void {
  // Some readers also end a line at these, which JSON leaves as they are.
  const line = JSON.stringify(value).replace(
    /[\u007f-\u009f\u2028\u2029]/g,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
  process.stdout.write(`${line}\n`);
}

export function warn(text: string): void {
  process.stderr.write(`deskhand: ${inert(text)}\n`);
}
