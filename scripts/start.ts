// Builds here and not in `prestart`, which npm skips under `ignore-scripts`.
import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { isCurrent, OUTPUTS } from './stamps.ts';

// npm passes a signal to its shell only, which ends and would leave the server behind. Windows has no `exec`.
const shell = process.ppid;
const orphaned = setInterval(() => {
  if (process.ppid === shell) return;
  clearInterval(orphaned);
  process.kill(process.pid, 'SIGTERM');
}, 250).unref();

if (!Object.values(OUTPUTS).every(isCurrent)) {
  const { status } = spawnSync(process.execPath, [join(import.meta.dirname, 'build.ts')], {
    stdio: 'inherit',
  });
  if (status !== 0) process.exit(2);
}
await import(new URL('../bin/ownerscope.js', import.meta.url).href);
