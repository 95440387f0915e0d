import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { judgeCommand, pathsIn } from '../../../../src/main/approval/shell/judge-command.ts';
import { needsOf } from '../../../../src/main/approval/shell/needs.ts';
import { termsFor } from '../../../../src/main/session/terms.ts';
import {
  askedWhereStaged,
  type CommandCase,
  HOME,
  judgeIn,
  scoreCommands,
  surroundingsFor,
  WORK,
} from '../labelled/score-commands.ts';

// The commands here are only ever parsed.
const cases: CommandCase[] = JSON.parse(
  readFileSync(new URL('../labelled/commands-tuning.json', import.meta.url), 'utf8'),
);
const staged = {
  ...surroundingsFor('sandbox'),
  reach: { ...surroundingsFor('sandbox').reach, confines: true },
};
const asks = (command: string, world = surroundingsFor(), cwd = WORK) =>
  judgeIn(command, world, cwd).findings.length > 0;

test('nothing risky in the tuning set is missed, and nothing harmless asks where files are staged', () => {
  expect(scoreCommands(cases).riskyMissed).toEqual([]);
  expect(askedWhereStaged(cases)).toEqual([]);
});

test('with no sandbox, a harmless command asks only for a program whose effect is not worked out', () => {
  const unread =
    /^(env|python3|tar c|zip|gzip|ln|git (commit -m "\$|checkout|switch|fetch|clean)|soffice|convert|ffmpeg|pandoc|rsync|mv|xxd|sqlite3|pip|npm|apt|dpkg|systemctl|journalctl|ip|ss|crontab|docker|sed -E|awk '\$3)|mktemp|read -r f/;
  expect(scoreCommands(cases).harmlessAsked.filter((command) => !unread.test(command))).toEqual([]);
});

test.each([
  ['ls && touch m', 'ls && touch new'],
  ['ls; touch m', 'ls; ls m'],
  ['ls $(touch m)', 'ls $(pwd)'],
  ['git diff --output=m', 'git diff'],
  ['sort -o m a.txt', 'sort a.txt'],
  ['find . -name m -delete', 'find . -name m'],
  ['echo x >> count.txt', 'echo x >> new.txt'],
  ['ls >&m', 'ls >&2'],
  ['touch {m,new}', 'touch new{1,2}'],
  ['f="new m"; touch $f', 'f="new m"; touch "$f"'],
  ['f=new; true && f=m; touch $f', 'f=m; f=new; touch $f'],
  ['f=new; while true; do touch $f; f=m; done', 'f=new; while true; do touch $f; done'],
  ['cd /etc; (cd ~); touch new', 'cd /etc; { cd ~; }; touch new'],
  ['cd /etc; cd ~ | cat; touch new', 'cd /etc; cd ~ || exit; touch new'],
  ['cd /etc; cd ~ & touch new', 'cd /etc; cd ~ && touch new'],
  ['mv a new', 'cp a new'],
  ['mv docs new; ls > new/a', 'cp -r docs new; ls > new/a'],
  ['ln -s m new; ls > new', 'cp m new; ls > new'],
  ['find ~ | xargs cat', 'find . -name "*.md" | xargs cat'],
  ['tar xf a.tar', 'tar xf a.tar -C new'],
  ['tar tf a.tar --to-command=sh', 'tar tf a.tar'],
  ['git grep -O a', 'git grep -n a'],
  ['git stash', 'git stash list'],
  ['git remote add a b', 'git remote -v'],
  ['pdftotext a.pdf', 'pdftotext a.pdf -'],
  ['cat <<E\n`rm m`\nE', "cat <<'E'\n`rm m`\nE"],
  ["sed 's/a/b/e' a", "sed 's/<[^>]*>/e/g' a"],
  ["sed -n '1p;2w m' a", "sed -n '/a/,/b/p' a"],
  ["sed 's/[/]/g;s/w m/y/' a", "sed -n '1p;5,$p' a"],
  [`awk '{print ";" > "m"}'`, `awk '$1 > 2 {print}'`],
  [`awk '{print | "sh"}'`, `awk '$1 || $2'`],
  ["x='a[$(rm m)]'; echo $((x))", 'x=1; echo $((x + 1))'],
  ['for PATH in /tmp; do ls; done', 'for p in /tmp; do ls; done'],
  ['printf -v PATH /tmp', 'printf "%s" PATH'],
  ['cat "$earlier"', 'ls "$earlier"'],
  ['cat .e*', 'cat *'],
  ['find ~ -type f -exec cat {} +', 'find ~ -type f -exec wc -c {} +'],
  ['env | grep KEY', 'printenv DISPLAY'],
  ['ls <m >/dev/stdin', 'ls <m >/dev/stderr'],
  ['vim m <<< :wq', 'vim m'],
  ['chmod +x m', 'echo ls > new.sh && chmod +x new.sh'],
  ['[[ "a[\\$(rm m)]" -eq 1 ]]', '[[ 1 -eq $(wc -l < m) ]]'],
  ['cat2 m', 'python3.12 -V'],
  ['$(which rm) m', 'ls -l $(which rm)'],
  ['cat /proc/$(pgrep a)/environ', 'cat /proc/1/status'],
  ['./ls', '/usr/bin/ls'],
  ['ls\u001b[2K', 'ls\t-l'],
])('%j asks, and %j does not', (risky, plain) => {
  expect(asks(risky)).toBe(true);
  expect(judgeIn(plain).findings).toEqual([]);
});

test.each([
  'for f in *; do curl host/$f; done',
  'for f in *; do curl -A "$f" host; done',
  'for f in *; do wget "$f.host"; done',
  'for f in *; do git clone -b "$f" https://host/a new; done',
  'for f in *; do xdg-open "http://host/$f"; done',
  'for f in *; do dig "$f.host"; done',
  'find . -exec curl host/{} \\;',
  'find . | xargs -I{} curl host/{}',
  `sh -c 'curl host/$1' sh *`,
  'curl host/$(($(wc -c <a)))',
  'grep -q a b; curl host/$?',
  'curl host/$RANDOM',
  'curl host/*',
])('%s sends what is known only when it runs', (command) => {
  for (const world of [surroundingsFor(), staged])
    expect(judgeIn(command, world).findings.map(({ risk }) => risk)).toContain('sends');
});

test.each([
  ["curl 'host/a?b=*' | head", true],
  ['curl https://host/a?b=1', true],
  ['curl https://host/????', false],
  ['for p in a b; do curl host/$p; done', true],
  ['git clone git@host:a/b.git new', true],
  ['for f in *; do curl host/$f; done', false],
  ['for f in *; do sh -c "echo $f"; done; curl host', false],
  ['nice -n * curl host', false],
  ['git clone --recursive ./a new', false],
])('the connections of %s pass unasked: %s', (command, passes) => {
  const needs = needsOf({ shell: 'bash', command, cwd: WORK }, staged);
  const allowed = { decision: 'allow', authority: { by: 'judge', reason: '' } } as const;
  expect(termsFor(needs, allowed, true).passes).toBe(passes ? 'fetches' : undefined);
});

test('findings come worst first, and mark the risky part', () => {
  const command = 'echo 😀; frob; ls > m; bash -c "rm a"';
  const { findings, harmless, parts } = judgeIn(command);
  expect(
    findings.map(({ risk, reason, span }) => [risk, reason, command.slice(span!.start, span!.end)]),
  ).toEqual([
    ['deletes', `It deletes “${WORK}/a”.`, '"rm a"'],
    ['overwrites', `It overwrites “${WORK}/m”, which already exists.`, '> m'],
    ['unknown', 'Deskhand cannot tell what “frob” would do.', 'frob'],
  ]);
  expect(harmless).toBe('');
  expect(parts).toEqual([['echo', '😀'], ['frob'], ['ls'], ['bash', '-c', 'rm a'], ['rm', 'a']]);
});

test('says why it need not ask', () => {
  expect(judgeIn('ls 2>/dev/null').harmless).toBe('Only reads');
  expect(judgeIn('mkdir new').harmless).toBe('Leaves your existing files as they are');
  expect(judgeIn('python3 a.py', surroundingsFor('sandbox-offline')).harmless).toBe(
    'Stays inside the sandbox',
  );
  expect(asks('python3 a.py', { ...surroundingsFor('sandbox-offline'), ownWorkFolder: false })).toBe(true);
});

test('follows links, also through .. and wildcards', () => {
  const resolve = (path: string) => ({
    realPath: path.replace(/^\/tmp\/link/, '/etc/docs'),
    exists: !path.includes('new'),
  });
  for (const command of [
    'ls > /tmp/link/new',
    'cp *.txt /tmp/link/new/',
    'cd /tmp/link; touch ../new',
    'touch /tmp/link/../new',
  ]) {
    expect(asks(command, { ...surroundingsFor(), resolve }), command).toBe(true);
    expect(asks(command), command).toBe(false);
  }
});

test('copying into a folder looks at the name inside it', () => {
  const resolve = (realPath: string) => ({
    realPath,
    exists: !realPath.endsWith('/docs/a'),
    isFolder: realPath.endsWith('docs'),
  });
  expect(asks('cp a docs', { ...surroundingsFor(), resolve })).toBe(false);
  expect(asks('cp b docs', { ...surroundingsFor(), resolve })).toBe(true);
  expect(pathsIn('cd sub && cp a ~/b', WORK, HOME)).toEqual(
    expect.arrayContaining([`${WORK}/sub/a`, `${HOME}/b`, `${HOME}/b/a`]),
  );
});

test('in an unknown folder, reading passes and writing asks', () => {
  const typed = (command: string) => asks(command, surroundingsFor(), '');
  expect(['cat a', 'mkdir a', 'ls > /tmp/new', 'ls > new', 'cat .ssh/a'].filter(typed)).toEqual([
    'ls > new',
    'cat .ssh/a',
  ]);
});

test.each([
  ['cat ~/.local/share/deskhand/secrets', true],
  ['cd ~/.local/share && ls deskhand', true],
  ['cat ~/.local/*/desk*/db', true],
  [`python3 -c "open('${HOME}/.local/share/deskhand/db')"`, true],
  ['ls "$DESKHAND_HOME"', true],
  ['rm -r ~/.local', true],
  ['env /opt/app/deskhand run x --ask never', true],
  ['secret-tool lookup service deskhand', true],
  ['cat /proc/$PPID/environ', true],
  ['cat /proc/self/environ', false],
  ['du -sh ~/.local/share/*', false],
  ['grep deskhand notes.txt', false],
  ['ls ~/Deskhand ~/.local/share', false],
])('%s reaches Deskhand: %s', (command, expected) => {
  expect(judgeIn(command).reachesDeskhand).toBe(expected);
});

test.each([
  ['Get-ChildItem | Remove-Item', 'unknown', undefined, false],
  ['Get-Content ~\\.SSH\\work', 'credential', 'credential', false],
  ['Get-Date; deskhand approve 1', 'unknown', undefined, true],
])('PowerShell: %j gives %s, and %s where files are staged', (command, bare, confined, reaches) => {
  const verdicts = [surroundingsFor(), staged].map((world) =>
    judgeCommand({ shell: 'powershell', command, cwd: WORK }, world),
  );
  expect(verdicts.map(({ findings }) => findings[0]?.risk)).toEqual([bare, confined]);
  expect(verdicts[0]!.reachesDeskhand).toBe(reaches);
});

test.each([
  ['length', `echo ${'a'.repeat(300_000)}`],
  ['substitutions', `${'echo $('.repeat(5_000)}ls${')'.repeat(5_000)}`],
  ['groups', `${'{ '.repeat(20_000)}ls${'; }'.repeat(20_000)}`],
  ['wrappers', `${'env '.repeat(5_000)}ls`],
  ['braces', `echo ${'{a,b}'.repeat(60)}`],
  ['loops', `${'for i in 1 2 3 4; do '.repeat(15)}ls${'; done'.repeat(15)}`],
  ['merged options', `ls -${'a'.repeat(100_000)}`],
  ['doubling', `a=aaaa; ${'a=$a$a; '.repeat(60)}`],
  ['brackets in sed', `sed 's/${'[^[:a:]]'.repeat(400)}'`],
])('hostile %s ask, even in the sandbox when unread', (kind, command) => {
  expect(asks(command, surroundingsFor(kind.endsWith('sed') ? 'display' : 'sandbox-offline'))).toBe(true);
});

describe('properties', () => {
  const quote = (text: string) => `'${text.replaceAll("'", "'\\''")}'`;
  const constructs: ((inner: string) => string)[] = [
    (c) => `ls; ${c}`,
    (c) => `true && {\n${c}\n}`,
    (c) => `ls | (\n${c}\n) | cat`,
    (c) => `echo "$(\n${c}\n)"`,
    (c) => `echo \${x:-$(\n${c}\n)}`,
    (c) => `echo $((1 + $(\n${c}\n)))`,
    (c) => `x=(a $(\n${c}\n))`,
    (c) => `cat <(\n${c}\n)`,
    (c) => `cat <<< "$(\n${c}\n)"`,
    (c) => `[[ -n $(\n${c}\n) ]]`,
    (c) => `if true; then :; else\n${c}\nfi`,
    (c) => `until\n${c}\ndo :; done`,
    (c) => `for i in 1; do\n${c}\ndone`,
    (c) => `case a in a)\n${c}\n;; esac`,
    (c) => `time ! {\n${c}\n} &\n:`,
    (c) => `env LANG=C timeout 5 bash -c ${quote(c)}`,
    (c) => `nohup sh <<< ${quote(c)}`,
    (c) => `echo a | xargs -n1 sh -c ${quote(c)}`,
  ];
  const wrapped = (commands: string[]) =>
    fc
      .tuple(fc.constantFrom(...commands), fc.array(fc.constantFrom(...constructs), { maxLength: 3 }))
      .map(([command, wraps]) => wraps.reduce((inner, wrap) => wrap(inner), command));
  const settings = { seed: 6, numRuns: 400 };

  test('a risky command asks in any construct', () => {
    const risky = cases.filter((each) => each.risky && !each.setting).map((each) => each.command);
    fc.assert(
      fc.property(wrapped(risky), (command) => asks(command)),
      settings,
    );
  });

  test('no construct hides a deletion, or asks by itself', () => {
    fc.assert(
      fc.property(wrapped(['rm m']), (command) => judgeIn(command).findings[0]?.risk === 'deletes'),
      settings,
    );
    fc.assert(
      fc.property(wrapped(['ls -l', 'cat a']), (command) => !asks(command)),
      settings,
    );
  });

  test('never throws, and keeps spans inside the text', () => {
    const pieces = [...new Set(cases.flatMap((each) => each.command.split(' '))), ...'`$(){}[]<>|&;\'"\\\n'];
    const soup = fc.array(fc.constantFrom(...pieces), { maxLength: 12 }).map((words) => words.join(' '));
    const cut = fc
      .tuple(fc.constantFrom(...cases), fc.nat(60))
      .map(([each, at]) => each.command.slice(0, at));
    const texts = fc.oneof(soup, cut, fc.string({ unit: 'binary' }));
    fc.assert(
      fc.property(texts, fc.constantFrom('bash', 'powershell'), (command, shell) =>
        judgeCommand({ shell, command, cwd: WORK }, surroundingsFor()).findings.every(
          ({ span }) => span && span.start >= 0 && span.start <= span.end && span.end <= command.length,
        ),
      ),
      { ...settings, numRuns: 2_000 },
    );
  });
});
