import { defineConfig } from '@playwright/test';

// These need root and the packages in dist/, and change the machine while they run. Use `npm run test:install`.
export default defineConfig({
  outputDir: '../../test-results/install',
  workers: 1,
  forbidOnly: Boolean(process.env.CI),
  reporter: 'list',
  // Deadlines only catch hangs, and some of these tests download a great deal.
  timeout: 1_800_000,
  expect: { timeout: 60_000 },
});
