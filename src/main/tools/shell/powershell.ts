import { Failure } from '../../../shared/problem.ts';
import { type Bound, nameSecrets, SECRET_NAME } from './secrets.ts';

/** Linux allows 128 KB in one argument, and the encoding takes 8 bytes for 3 characters. */
const MAX_LENGTH = 48_000;

/** Here-strings, comments, strings and escapes: enough to tell which quotes are literal strings. */
const TOKENS =
  /@'\r?\n[\s\S]*?\n'@|@"\r?\n[\s\S]*?\n"@|<#[\s\S]*?#>|(?<![^\s;])#.*|'(?:[^']|'')*'|"(?:[^"`]|`[\s\S])*"|`[\s\S]/g;

/** The bash command that runs a PowerShell one. Secrets go in its environment, since Base64 hides nothing. */
export function throughPowerShell(command: string, reveal: (text: string) => string): Bound {
  const { text, variables } = nameSecrets(command, reveal);
  const names = Object.keys(variables);
  const script =
    names.length === 0
      ? text
      : text.replace(TOKENS, expanding).replace(SECRET_NAME, (name) => `\${env:${name}}`);
  if (script.length > MAX_LENGTH) {
    throw new Failure(
      `A PowerShell command may have up to ${MAX_LENGTH} characters.`,
      'Write it to a .ps1 file and run that.',
    );
  }
  const encoded = Buffer.from(script, 'utf16le').toString('base64');
  const settings = ['NO_COLOR=1', ...names.map((name) => `${name}="$${name}"`)].join(' ');
  // Without -OutputFormat, errors come as XML.
  return {
    text: `${settings} pwsh -NoProfile -NonInteractive -OutputFormat Text -EncodedCommand ${encoded}`,
    variables,
  };
}

/** Turns a literal string that holds a secret into one that expands variables, and is otherwise the same. */
function expanding(token: string): string {
  if (token.search(SECRET_NAME) < 0) return token;
  const escaped = (text: string): string => text.replace(/[`$"“”„]/g, '`$&');
  if (token.startsWith("@'")) return `@"${escaped(token.slice(2, -2))}"@`;
  return token.startsWith("'") ? `"${escaped(token.slice(1, -1).replaceAll("''", "'"))}"` : token;
}
