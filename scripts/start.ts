// Builds here and not in `prestart`, which npm skips under `ignore-scripts`.
import { spawnSync } from 'node:child_process';
import { join } from 'node:path';

const { status } = spawnSync(process.execPath, [join(import.meta.dirname, 'build.ts')], { stdio: 'inherit' });
if (status !== 0) process.exit(2);
await import(new URL('../bin/ownerscope.js', import.meta.url).href);
