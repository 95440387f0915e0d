import { dirname } from 'node:path';
import { childEnvironment } from '../../util/environment.ts';
import { runProgram } from '../../util/run-program.ts';
import { which } from '../../util/which.ts';

// Node has no calls for extended attributes, of which an ACL is one. Each is a line of getfattr's: `name=0sBASE64`.

const WORTH_KEEPING = '^(user\\.|system\\.(posix_acl_|nfs4_acl))';
const ACL = 'system.posix_acl_access';
const DEFAULT_ACL = 'system.posix_acl_default';

const options = () => ({ env: childEnvironment(), extendEnv: false, timeout: 600_000 });

export function hasAttributeTools(): boolean {
  return !!which('getfattr') && !!which('setfattr');
}

/** By raw path, for those of the paths that have any. */
export async function readAttributes(
  root: string,
  paths: Iterable<string>,
  names = WORTH_KEEPING,
): Promise<Map<string, string[]>> {
  const input = Buffer.from([...paths].join('\0'), 'latin1');
  if (input.length === 0 || !hasAttributeTools()) return new Map();
  const { stdout, exitCode, shortMessage } = await runProgram(
    'xargs',
    ['-0', 'getfattr', '-hd', '-e', 'base64', '-m', names, '--'],
    { ...options(), cwd: root, input, encoding: 'latin1', reject: false, maxBuffer: 2 ** 29 },
  );
  // 123 means that some path has gone meanwhile.
  if (exitCode !== 0 && exitCode !== 123) throw new Error(shortMessage);
  return new Map(
    stdout
      .split('\n\n')
      .filter(Boolean)
      .map((block) => {
        const [heading = '', ...lines] = block.split('\n').filter(Boolean);
        const path = heading
          .slice('# file: '.length)
          .replace(/\\([0-7]{3})/g, (_, octal: string) => String.fromCharCode(Number.parseInt(octal, 8)));
        return [path, lines];
      }),
  );
}

/** Whether something new at this path may get an ACL from the folders above it. */
export function inheritsAcl(attributes: Map<string, string[]>, path: string): boolean {
  if (path === '.') return false;
  const above = attributes.get(dirname(path));
  return above?.some((line) => line.startsWith(DEFAULT_ACL)) || inheritsAcl(attributes, dirname(path));
}

/** `target` is an open descriptor's path. The ACLs that it `inherited` go, unless the lines have them. */
export async function giveAttributes(target: string, lines: string[], inherited: boolean): Promise<void> {
  for (const name of inherited ? [ACL, DEFAULT_ACL] : [])
    await runProgram('setfattr', ['-x', name, target], { ...options(), reject: false });
  if (lines.length === 0) return;
  // An ACL may take away the right to write the others.
  const ordered = lines.toSorted((a, b) => Number(a.startsWith(ACL)) - Number(b.startsWith(ACL)));
  const input = Buffer.from(`# file: ${target}\n${ordered.join('\n')}\n`, 'latin1');
  await runProgram('setfattr', ['--restore=-'], { ...options(), input });
}
