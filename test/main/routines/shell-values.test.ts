import { execFileSync } from 'node:child_process';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { bindValues } from '../../../src/main/routines/shell-values.ts';
import { Slots } from '../../../src/main/routines/slots.ts';
import { differenceFrom } from '../../../src/main/routines/target-differences.ts';
import { tempFolder } from '../../support/temp.ts';

const V = '{{value:v}}';
const bind = (command: string, value: string) => bindValues(command, () => value);

describe('a value in a command', () => {
  const places: [string, (value: string) => string][] = [
    [`printf %s ${V}`, (value) => value],
    [`printf %s a${V}b`, (value) => `a${value}b`],
    [`printf %s 'a ${V} b'`, (value) => `a ${value} b`],
    [`printf %s "a ${V} b"`, (value) => `a ${value} b`],
    [`printf %s "\\$${V}"`, (value) => `$${value}`],
    [`x=${V}; printf %s "$x"`, (value) => value],
    [`printf %s "$(printf %s. "${V}")"`, (value) => `${value}.`],
    [`cat <<< ${V}`, (value) => `${value}\n`],
    [`cat <<END\na ${V} b\nEND`, (value) => `a ${value} b\n`],
    [`cat <<'END' | cat\n$a ${V} b\nEND`, (value) => `$a ${value} b\n`],
    [`sh -c 'printf %s "$1"' sh x${V}`, (value) => `x${value}`],
  ];

  it('comes out of a real bash exactly as it went in', () => {
    const pieces = [...'\'"\\$`!;&|<>(){}*?~# \n\té電', '$(echo no)', '$HOME', 'a', '{a,b}'];
    const values = fc.array(fc.constantFrom(...pieces), { maxLength: 8 }).map((parts) => parts.join(''));
    const cwd = tempFolder();
    const check = (value: string) => {
      const script = places.map(([command]) => `${bind(command, value)}\nprintf '\\0'`).join('\n');
      const output = execFileSync('bash', ['--norc', '-c', script], { cwd, encoding: 'utf8' });
      expect(output.split('\0').slice(0, -1)).toEqual(places.map(([, wanted]) => wanted(value)));
    };
    fc.assert(fc.property(values, check), { seed: 9, numRuns: 80 });
  });

  it.each([
    `eval echo ${V}`,
    `bash -c "echo ${V}"`,
    `sudo sh -c 'echo ${V}'`,
    `echo "echo ${V}" | sh`,
    `python3 -c "print('${V}')"`,
    `python3 - <<END\nprint('${V}')\nEND`,
    `sed 's/a/${V}/' f`,
    `awk '{ print "${V}" }' f`,
    `echo $((${V} + 1))`,
    `echo \`echo ${V}\``,
    `echo \${x:-${V}}`,
    `[[ ${V} -eq 1 ]]`,
    `echo a # ${V}`,
    `printf "${V}"`,
  ])('must be a simple word where it would be code: %s', (command) => {
    expect(() => bind(command, 'a; b')).toThrow('read it as code');
    expect(bind(command, '12')).toBe(command.replace(V, '12'));
  });

  it.each([`rm old/${V}`, `rm -r "a b/${V}"; ls`, `echo a >'out'/${V}`, `tar --directory=old/${V} -x`])(
    'cannot lead out of its folder in %s',
    (command) => {
      for (const value of ['..', '../a', 'a/../../b'])
        expect(() => bind(command, value)).toThrow('out of its folder');
      expect(bind(command, 'a..b')).toBe(command.replace(V, 'a..b'));
    },
  );

  it('may be any path where it starts one', () => {
    expect(bind(`cp "${V}" ../a --suffix=${V}`, '../b')).toBe('cp "../b" ../a --suffix=../b');
  });

  it('is never a program, an option or the end of a here-document', () => {
    expect(() => bind(`${V} a`, 'rm')).toThrow('program’s name');
    expect(() => bind(`rm ${V}`, '-rf')).toThrow('option');
    expect(bind(`rm -- ${V}`, '-rf')).toBe('rm -- -rf');
    expect(() => bind(`cat <<END\n${V}\nEND`, 'a\nEND\nb')).toThrow('early');
  });
});

describe('a value elsewhere', () => {
  const slots = (v: string) => new Slots({ v, w: 'ret:pin}}' }, { workFolder: '/w', home: '/h' });
  const typing = (text: string, target: object): any => ({ type: 'type', id: '1', text, target });
  const terminal = { place: 'terminal' };

  it('is quoted in a terminal, also on a line that an earlier step began', () => {
    expect(slots('a; b').typed(typing(`echo ${V}\n`, terminal), [])).toBe("echo 'a; b'\n");
    expect(slots("it's").typed(typing(`${V}'\n`, terminal), [typing("echo '", terminal)])).toBe(
      "it'\\''s'\n",
    );
  });

  it('must be in the address of a page that had it, whose other parameters may change', () => {
    const page = { readable: true, role: 'link', name: 'Get', program: 'Chromium', window: '' };
    const differs = (recorded: string, url: string) =>
      differenceFrom({ ...page, url: recorded }, { ...page, url }, slots('INV 2057')) !== undefined;
    expect(differs(`http://x.test/a?n=${V}&t=1`, 'http://x.test/a?n=INV+2057&t=2')).toBe(false);
    expect(differs(`http://x.test/a/${V}`, 'http://x.test/a/INV%202057')).toBe(false);
    expect(differs(`http://x.test/a?n=${V}`, 'http://x.test/a?n=INV+2041')).toBe(true);
  });

  it('presses no key', () => {
    expect(() => slots('a\nb').typed(typing(`echo ${V}`, terminal), [])).toThrow('press a key');
    expect(() => slots('a\tb').typed(typing(V, {}), [])).toThrow('press a key');
    expect(slots('a\nb').typed(typing(V, { multiline: true }), [])).toBe('a\nb');
  });

  it('stays in its part of an address or path, and names no secret', () => {
    expect(slots('a&b=c').url(`http://x.test/?q=${V}`)).toBe('http://x.test/?q=a%26b%3Dc');
    expect(() => slots('../x').path(`{{folder:work}}/${V}`)).toThrow('out of its folder');
    expect(() => slots('{{sec').text(`${V}{{value:w}}`)).toThrow('secret');
  });
});
