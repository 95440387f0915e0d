import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { TARBALL_FOLDER } from '../../packaging/tarball.ts';
import { DIST, test } from './fixtures.ts';
import { runTaskBothWays } from './installed.ts';

test('the tar.gz works from a folder of the person’s own, through a link', async ({
  person,
  api,
  screen,
}) => {
  const archive = person.give('deskhand.tar.gz', readFileSync(join(DIST, `${TARBALL_FOLDER}.tar.gz`)));
  await person.run(['mkdir', 'my 电脑']);
  await person.run(['tar', '-xf', archive, '-C', 'my 电脑']);
  await person.run(['ln', '-s', `my 电脑/${TARBALL_FOLDER}/deskhand`, 'deskhand']);
  await runTaskBothWays({ command: './deskhand', person, api, screen });
});
