import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { chromium } from '@playwright/test';
import { fromSetting, onPath } from './programs';

/** Without these, Chromium calls its vendor's hosts at every start. */
export const CHROMIUM_FLAGS = [
  '--disable-gpu',
  '--disable-quic',
  '--no-first-run',
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
];

export function installedChromium(): string | undefined {
  return (
    fromSetting('chromium') ??
    // The headless shell draws no browser window, and so takes a third of the CPU for each page that it opens.
    onPath(
      'chromium-headless-shell',
      'chromium',
      'google-chrome',
      'google-chrome-stable',
      'chromium-browser',
    ) ??
    [chromium.executablePath(), '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome'].find(
      existsSync,
    )
  );
}

/** Chromium's path: from `CHROMIUM_BIN` or PATH, else installed by apt (as root) or by Playwright. */
export function findChromium(): string {
  const installers = ['npx playwright install --no-shell chromium'];
  if (process.getuid?.() === 0 && onPath('apt-get')) {
    const install = 'apt-get update -qq && apt-get install -y -qq --no-install-recommends';
    installers.unshift(`${install} chromium-headless-shell`, `${install} chromium`);
  }
  let path = installedChromium();
  for (const line of installers) {
    if (path) break;
    console.error(`Installing Chromium: ${line}`);
    const env = { ...process.env, DEBIAN_FRONTEND: 'noninteractive' };
    spawnSync(line, { shell: true, env, stdio: ['ignore', 2, 2] });
    path = installedChromium();
  }
  if (path) return path;
  throw new Error(
    'Chromium was not found and could not be installed. Install it (on Debian: sudo apt-get install chromium), ' +
      'or set CHROMIUM_BIN to the path of Chromium or Chrome.',
  );
}
