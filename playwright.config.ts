import { defineConfig } from '@playwright/test';

// These drive the built app. Run them on Electron's Node: scripts/node node_modules/@playwright/test/cli.js test
export default defineConfig({
  testDir: 'test/e2e',
  testMatch: '**/*.spec.ts',
  workers: 2,
  forbidOnly: Boolean(process.env.CI),
  reporter: 'list',
  // Deadlines only catch hangs. Speed is measured in bench/.
  timeout: 180_000,
  expect: { timeout: 30_000 },
});
