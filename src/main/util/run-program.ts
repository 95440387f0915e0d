import type { Options, Result } from 'execa';

/** execa, loaded on first use: most threads, and the panel's start, never run a program. */
export async function runProgram<const Given extends Options>(
  program: string,
  args: readonly string[],
  options: Given,
): Promise<Result<Given>> {
  const { execa } = await import('execa');
  return (await execa(program, args, options)) as unknown as Result<Given>;
}
