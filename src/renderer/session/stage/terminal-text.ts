// biome-ignore lint/suspicious/noControlCharactersInRegex: they are what is being removed
const ESCAPES = /\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b]*(?:\x07|\x1b\\)|[()][\w])/g;

/** Output without its colour codes, and with only the last state of each redrawn progress line. */
export function plainOutput(output: string): string {
  return output
    .replace(ESCAPES, '')
    .split('\n')
    .map((line) => line.split('\r').findLast(Boolean) ?? '')
    .join('\n');
}
