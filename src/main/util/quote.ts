/** One word for any POSIX shell, whatever characters it has. */
export function quote(text: string): string {
  return `'${text.replaceAll("'", `'\\''`)}'`;
}
