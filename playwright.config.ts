import { globSync } from 'node:fs';
import { dirname } from 'node:path';
import { defineConfig } from '@playwright/test';
import { CHROMIUM_FLAGS, installedChromium } from './e2e/support/chromium';

const areas = new Set(globSync('*/*.spec.ts', { cwd: `${import.meta.dirname}/e2e` }).map(dirname));

export default defineConfig({
  testDir: 'e2e',
  testMatch: '**/*.spec.ts',
  // A project gets fresh workers, so what one area's specs leave in a shared cluster never meets another's.
  projects: [...areas].sort().map((name) => ({ name, testDir: `e2e/${name}` })),
  globalSetup: './e2e/support/global-setup.ts',
  // Each worker runs a control plane of its own, and spends much of its time waiting for it.
  workers: 4,
  forbidOnly: Boolean(process.env.CI),
  timeout: 300_000,
  expect: { timeout: 60_000 },
  reporter: 'list',
  use: {
    viewport: { width: 1440, height: 900 },
    actionTimeout: 60_000,
    screenshot: 'only-on-failure',
    launchOptions: { executablePath: installedChromium(), args: CHROMIUM_FLAGS },
  },
});
