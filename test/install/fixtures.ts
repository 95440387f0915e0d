import { join } from 'node:path';
import { test as base, expect } from '@playwright/test';
import { ROOT } from '../../packaging/config.ts';
import { debName } from '../../packaging/deb.ts';
import { type Api, startApi } from '../support/api/index.ts';
import { startDisplay, type TestDisplay } from '../support/display.ts';
import { addPerson, type Person } from './person.ts';

export const DIST = join(ROOT, 'dist');
export const DEB = join(DIST, debName());

export const test = base.extend<{ api: Api; screen: TestDisplay; person: Person }>({
  async api({}, use) {
    const api = await startApi();
    await use(api);
    await api.stop();
    expect(api.rejections).toEqual([]);
  },
  async screen({}, use) {
    const screen = await startDisplay({ size: '1440x960' });
    await use(screen);
    await screen.stop();
  },
  async person({}, use) {
    const person = await addPerson();
    await use(person);
    await person.remove();
  },
});

export { expect };
