import * as fs from 'node:fs';
import fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { shellTool } from '../../../../src/main/tools/shell/index.ts';
import { which } from '../../../../src/main/util/which.ts';
import { tempFolder } from '../../../support/temp.ts';
import { type HarnessOptions, openTool } from '../../../support/tools.ts';

const S = '{{secret:KEY}}';
const AWKWARD = `a  'b' "c" $(touch m) \`touch m\` \\n * ; $HOME !x &\nEND\n電腦`;

async function open(value: string, options: HarnessOptions = {}) {
  const secrets = { KEY: value };
  const harness = await openTool(shellTool, { secrets, ...options });
  onTestFinished(harness.close);
  return { ...harness, secrets, out: () => fs.readFileSync(`${harness.workFolder}/out`, 'utf8') };
}

/** A command, and what it writes, with the placeholder standing for the value. */
const PLACES: [string, string][] = [
  [`printf '<%s>' ${S} x${S}y >out`, `<${S}><x${S}y>`],
  [`printf '<%s>' "it's ${S}" >out`, `<it's ${S}>`],
  [`printf '<%s>' '"$x" ${S}${S}' >out`, `<"$x" ${S}${S}>`],
  [`printf '<%s>' $'\\t${S}\\t' >out`, `<\t${S}\t>`],
  [`printf '<%s>' "$(printf '%s.' '${S}' "${S}")" >out`, `<${S}.${S}.>`],
  [`# don't\nv=${S}; printf %s "$v" "\${none:-${S}}" >out`, S + S],
  [`printf %s "dom\\${S}" "$${S}" "\\$${S}" >out`, `dom\\${S}$${S}$${S}`],
  [`cat <<END >out\n'${S}' "${S}" $((1+1))\nEND`, `'${S}' "${S}" 2\n`],
  [`cat <<'END' >out\n$x \`y\` \\\n\\${S}\nEND\necho '${S}' >>out`, `$x \`y\` \\\n\\${S}\n${S}\n`],
  [`cat <<-"THE END" | cat >out\n\t${S}\n\tTHE END`, `${S}\n`],
  [`cat <<<${S} >out`, `${S}\n`],
  [`V=${S} bash -c 'printf %s "$V" "$1"' - ${S} >out`, S + S],
];

test('a value stays data wherever its placeholder stands', async () => {
  const { call, secrets, out, workFolder } = await open('');
  const values = fc
    .string({ unit: fc.constantFrom(...`a '"\\$\`(){}*;&|<\n#!é`), minLength: 1 })
    .map((text) => `${text}z`);
  await fc.assert(
    fc.asyncProperty(values, async (value) => {
      secrets.KEY = value;
      for (const [command, expected] of PLACES) {
        expect((await call('bash', { command })).text, command).toBe('[Exit status 0.]');
        expect(out(), command).toBe(expected.replaceAll(S, () => value));
      }
    }),
    { seed: 1, numRuns: 8, examples: [[AWKWARD]], endOnFailure: true },
  );
  expect(fs.readdirSync(workFolder)).toEqual(['out']);
});

test('a value that would be read as code is refused', async () => {
  const { call, secrets } = await open(AWKWARD);
  for (const command of [
    `eval echo ${S}`,
    `bash -c 'echo ${S}'`,
    `sh <<END\necho ${S}\nEND`,
    `echo $((${S}))`,
  ]) {
    await expect(call('bash', { command }), command).rejects.toThrow('read as code');
  }
  await expect(call('bash', { command: `echo '${S}` })).rejects.toThrow('is not valid');
  secrets.KEY = 'canary-7Q2';
  expect((await call('bash', { command: `sh -c 'echo ${S}'` })).text).toBe(`${S}\n[Exit status 0.]`);
});

test('a value is in no arguments or environment, and is gone by the next command', async () => {
  const { call, out } = await open('canary-7Q2');
  await call('bash', { command: `: ${S}; cat /proc/{$$,$PPID,self}/{cmdline,environ} >out` });
  await call('bash', { command: 'set >>out' });
  expect(out()).toContain('PATH=');
  expect(out()).not.toContain('canary');
});

test('echoed values are redacted before output is clipped or stored', async () => {
  const { call, store, session } = await open('canary-7Q2');
  const command = `printf '${S}%.0s' {1..5001}; echo ${S} | grep --color=always 7Q`;
  const { text, view } = (await call('bash', { command: `printf xyz; ${command}` })) as any;
  expect(text).toContain('<response clipped>');
  const whole = Buffer.from((await store.blobs.get(view.whole))!).toString();
  expect(whole).toBe(`xyz${S.repeat(5002)}\n`);
  expect(JSON.stringify([text, view, (await store.events(session)).at(-1)])).not.toMatch(/cana|7Q2/);
});

test('PowerShell gets its command as Base64 of UTF-16LE', async () => {
  const bin = tempFolder();
  const standIn =
    '#!/bin/sh\nuntil [ "$1" = -EncodedCommand ]; do shift; done\necho "$2" | base64 -d >out\nexit 6\n';
  fs.writeFileSync(`${bin}/pwsh`, standIn, { mode: 0o755 });
  const { call, tool, workFolder, parse } = await open('canary-7Q2', {
    env: { PATH: `${bin}:${process.env.PATH}` },
  });
  expect(JSON.stringify(tool.definitions)).toContain('powershell');
  const command = `Write-Output "it's $(1 + 1) 電腦 😀"`;
  expect(await call('run_shell', { command, shell: 'powershell' })).toMatchObject({
    view: { exitCode: 6 },
    description: { effect: { shell: 'powershell', command } },
  });
  expect(fs.readFileSync(`${workFolder}/out`, 'utf16le')).toBe(command);
  await call('run_shell', { command: `echo ${S}`, shell: 'powershell' });
  expect(fs.readFileSync(`${workFolder}/out`, 'utf16le')).not.toContain('canary');
  await expect(call('run_shell', { command: 'x'.repeat(50_000), shell: 'powershell' })).rejects.toThrow(
    '.ps1',
  );
  expect(parse('run_shell', { command }).title).toBe(command);
});

test('PowerShell is not offered without pwsh', async () => {
  const bin = tempFolder();
  fs.symlinkSync('/bin/sh', `${bin}/sh`);
  const { tool, parse } = await open('canary-7Q2', { env: { PATH: bin } });
  expect(JSON.stringify(tool.definitions)).not.toContain('powershell');
  expect(() => parse('run_shell', { command: 'ls', shell: 'powershell' })).toThrow('not installed');
});

test.runIf(which('pwsh'))('the real PowerShell keeps quoting, secrets and the status', async () => {
  const env = { HOME: tempFolder(), POWERSHELL_TELEMETRY_OPTOUT: '1', POWERSHELL_UPDATECHECK: 'Off' };
  const { call, out } = await open(AWKWARD, { env });
  const command = `# don't
$all = ${S}, "<${S}>", 'it''s "$x" ${S}', @'
$y \`${S}
'@, (Write-Output a${S})
[IO.File]::WriteAllText("$PWD/out", $all -join '|')
"電腦 $(1 + 1)"; Write-Error oops; exit 3`;
  const { text } = await call('run_shell', { command, shell: 'powershell' });
  expect(text).toMatch(/^電腦 2\n[^<]*oops\n\[Exit status 3\.\]$/);
  expect(out()).toBe(`${S}|<${S}>|it's "$x" ${S}|$y \`${S}|a${S}`.replaceAll(S, () => AWKWARD));
});
