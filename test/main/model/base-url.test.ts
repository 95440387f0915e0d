import { expect, onTestFinished, test, vi } from 'vitest';
import { openCore } from '../../../src/main/core.ts';
import { changeSettings } from '../../../src/main/store/settings.ts';
import { tempFolder } from '../../support/temp.ts';

test('after a Base URL was refused, the key goes to no host until that is settled', async () => {
  // It stands in for the network, so nothing is sent.
  const fetch = vi.fn(async (_url: unknown) => Response.json({ data: [] }));
  const core = await openCore({
    env: { DESKHAND_HOME: tempFolder(), ANTHROPIC_API_KEY: 'gateway-key' },
    fetch,
  });
  onTestFinished(core.close);
  await changeSettings(core.store, { baseUrlRefused: true });
  for (const key of [undefined, 'typed-key']) {
    await expect(core.openClient(key)).rejects.toThrow('The Base URL was refused');
  }
  expect(fetch).not.toHaveBeenCalled();

  await changeSettings(core.store, { baseUrl: 'https://gateway.invalid', baseUrlRefused: false });
  await (await core.openClient()).test();
  expect(fetch.mock.calls.map(([url]) => new URL(`${url}`).host)).toEqual(['gateway.invalid']);
});
