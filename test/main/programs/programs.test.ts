import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { realpathSync } from 'node:fs';
import { buffer, text } from 'node:stream/consumers';
import fc from 'fast-check';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { localPrograms } from '../../../src/main/programs/local.ts';
import { prefixedPrograms } from '../../../src/main/programs/prefixed.ts';
import { Records } from '../../../src/main/programs/records.ts';
import { commandPrefix, farSide, sleepers, uniqueSeconds } from '../../support/programs.ts';
import { tempFolder } from '../../support/temp.ts';

async function open(kind: 'local' | 'passing' | 'joining') {
  const cwd = realpathSync(tempFolder());
  const place =
    kind === 'local'
      ? { programs: localPrograms({ cwd, env: { DISPLAY: ':77' } }), workFolder: cwd }
      : await farSide(kind);
  onTestFinished(place.programs.close);
  return place;
}

describe.each(['local', 'passing', 'joining'] as const)('%s programs', (kind) => {
  test('get their arguments, folder and environment exactly, and no API key', async () => {
    vi.stubEnv('ANTHROPIC_API_KEY', 'dummy');
    onTestFinished(() => void vi.unstubAllEnvs());
    const { programs, workFolder } = await open(kind);
    const odd = `it's "$(a)" \`b\` \\ *\n電腦 `;
    const script = 'printf "%s|" "$@" "$ODD" "$DISPLAY" "$ANTHROPIC_API_KEY" "$(pwd)"; echo oops >&2; exit 7';
    const program = await programs.spawn(['sh', '-c', script, 'sh', odd, ''], { env: { ODD: odd } });
    expect(await Promise.all([text(program.stdout), text(program.stderr), program.exited])).toEqual([
      `${odd}||${odd}|:77||${workFolder}|`,
      'oops\n',
      7,
    ]);
  });

  test('carry any bytes in and out', async () => {
    const program = await (await open(kind)).programs.spawn(['cat']);
    const bytes = Buffer.from(Array.from({ length: 300_000 }, (_, index) => index % 256));
    program.stdin.end(bytes);
    expect((await buffer(program.stdout)).equals(bytes)).toBe(true);
  });

  test('name a missing program or folder', async () => {
    const { programs } = await open(kind);
    await expect(programs.spawn(['no-such-program'])).rejects.toThrow('no-such-program is not installed');
    await expect(programs.spawn(['true'], { cwd: '/no/such' })).rejects.toThrow(
      'folder /no/such does not exist',
    );
  });

  test('are killed with their children', async () => {
    const seconds = uniqueSeconds();
    const program = await (await open(kind)).programs.spawn([
      'sh',
      '-c',
      `sleep ${seconds} & sleep ${seconds}`,
    ]);
    await expect.poll(() => sleepers(seconds)).toBe(2);
    program.kill();
    expect(await program.exited).toBe(137);
    await expect.poll(() => sleepers(seconds)).toBe(0);
  });

  test('report their exit while a child holds the pipes, which lives until close', async () => {
    const { programs } = await open(kind);
    const seconds = uniqueSeconds();
    expect(await (await programs.spawn(['sh', '-c', `sleep ${seconds} & exit 4`])).exited).toBe(4);
    await expect.poll(() => sleepers(seconds)).toBe(1);
    await programs.close();
    await expect.poll(() => sleepers(seconds)).toBe(0);
    await expect(programs.spawn(['true'])).rejects.toThrow('closed');
  });

  test('end when Deskhand is killed, even those that left the group or cleared their environment', async () => {
    const seconds = uniqueSeconds();
    const source = (name: string) =>
      JSON.stringify(new URL(`../../../src/main/programs/${name}.ts`, import.meta.url));
    const programs =
      kind === 'local'
        ? `(await import(${source('local')})).localPrograms({ cwd: '/' })`
        : `(await (await import(${source('prefixed')})).prefixedPrograms(${JSON.stringify(commandPrefix(kind))}, { display: ':77' })).programs`;
    const line = `setsid sleep ${seconds} & env -i timeout 400 sleep ${seconds} & sleep ${seconds}`;
    const owner = spawn(process.execPath, [
      '--input-type=module',
      '-e',
      `await ${programs}.spawn(['sh', '-c', '${line}'])`,
    ]);
    onTestFinished(() => void owner.kill('SIGKILL'));
    await expect.poll(() => sleepers(seconds)).toBe(3);
    owner.kill('SIGKILL');
    await expect.poll(() => sleepers(seconds)).toBe(0);
  });
});

test('a local program gets two-way pipes', async () => {
  const program = await (await open('local')).programs.spawn(['sh', '-c', 'head -n 1 <&3 >&4'], { pipes: 2 });
  program.pipes[0]!.write('hello\n');
  expect(String(await once(program.pipes[1]!, 'data'))).toBe('hello\n');
});

test('a prefix refuses pipes, and one that fails says why', async () => {
  await expect((await open('passing')).programs.spawn(['cat'], { pipes: 1 })).rejects.toThrow('extra pipes');
  await expect(
    prefixedPrograms(`sh -c 'echo No such container >&2; exit 1'`, { display: ':1' }),
  ).rejects.toThrow('ended with status 1: No such container');
  await expect(prefixedPrograms('</dev/null', { display: ':1' })).rejects.toThrow('needs -i');
});

test('records are told from other output however the stream is cut', () => {
  const records = new Records();
  const record = Buffer.from(records.format('note').slice(1, -1).replaceAll('\\377', '\xff'), 'latin1');
  const noise = fc.array(fc.constantFrom(0xff, 0, 97)).map((bytes) => Buffer.from(bytes));
  fc.assert(
    fc.property(noise, noise, fc.integer({ min: 1, max: 60 }), (before, after, size) => {
      const other: Buffer[] = [];
      const found: string[] = [];
      const read = records.reader(
        (bytes) => other.push(bytes),
        (note) => found.push(String(note)),
      );
      const all = Buffer.concat([before, record, after, record]);
      for (let at = 0; at < all.length; at += size) read(all.subarray(at, at + size));
      expect([Buffer.concat(other), found]).toEqual([Buffer.concat([before, after]), ['note', 'note']]);
    }),
    { seed: 1 },
  );
});
