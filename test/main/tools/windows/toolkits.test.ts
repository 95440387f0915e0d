import { it } from 'vitest';
import { verdict } from '../../../support/api/index.ts';
import { withHarness } from '../../../support/harness.ts';
import { startPuppet } from '../../../support/puppet.ts';
import { tempFolder } from '../../../support/temp.ts';
import { TOOLKITS } from './toolkits.ts';

const harness = withHarness();

it.each(Object.entries(TOOLKITS))(
  'reads, judges and types in %s',
  async (_, { options, job }) => {
    harness.api.reviewWith(verdict('harmless'));
    const workFolder = tempFolder();
    await job(await startPuppet(harness, { workFolder, ...options }), workFolder);
  },
  180_000,
);
