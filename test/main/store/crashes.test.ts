import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, onTestFinished, test } from 'vitest';
import { calls, say, startApi, tool } from '../../support/api/index.ts';
import { crashRepeatedly, plainWork } from '../../support/crashing.ts';
import { deskhandWith, LAUNCHER } from '../../support/deskhand.ts';
import { startDisplay } from '../../support/display.ts';
import { tempFolder } from '../../support/temp.ts';

test('killed at random moments, it loses no event, repeats no action, and can always be resumed', async () => {
  const { sessions, actions } = await crashRepeatedly(await plainWork(), 5, 1);
  expect(sessions).toBe(1);
  expect(actions).toBeGreaterThan(0);
});

test('a full disk holds the task before its next action, and it goes on once there is room', async () => {
  const [display, api] = await Promise.all([startDisplay({ wm: false }), startApi()]);
  onTestFinished(async () => void (await Promise.all([display.stop(), api.stop()])));
  const { env, home } = deskhandWith({ ...api.env, XAUTHORITY: display.xauthority });
  const [early, late] = ['early', 'late'].map((name) => join(tempFolder(), name));
  const bash = (command: string) => tool('bash', { command });
  api.script(
    calls(bash('cat /dev/zero > big'), bash(`touch ${early}`)),
    calls(bash(`touch ${late}`)),
    say('Done'),
  );

  const script = `"$0" run Fill --display ${display.display} --ask never; echo "first: $?"
    rm "$DESKHAND_HOME"/work/*/big
    "$0" resume "$("$0" history | cut -c1-12)"; echo "second: $?"`;
  const smallDisk = ['--dev-bind', '/', '/', '--size', `${16 << 20}`, '--tmpfs', home];

  const { stdout } = await execa('bwrap', [...smallDisk, 'sh', '-c', script, LAUNCHER], {
    env,
    extendEnv: false,
  });

  expect(stdout).toMatch(/is full.*Free some space[\s\S]*first: 3[\s\S]*second: 0/);
  expect([existsSync(early!), existsSync(late!)]).toEqual([false, true]);
  expect(api.rejections).toEqual([]);
});
