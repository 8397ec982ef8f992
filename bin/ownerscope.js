#!/usr/bin/env node
// Starts on whatever Node the machine has, so it uses nothing newer than Node 20.
import { spawn } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import module, { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';

const NEEDED_MAJOR = 24;
const main = new URL('../dist/engine/main.js', import.meta.url);

function fail(message) {
  console.error(`ownerscope: ${message}`);
  process.exit(2);
}

/** npm installs only the optional dependency that fits this platform. */
function packagedNode() {
  const require = createRequire(import.meta.url);
  for (const name of Object.keys(require('../package.json').optionalDependencies)) {
    const manifest = require.resolve.paths(name).map((folder) => join(folder, name, 'package.json'));
    const found = manifest.find((path) => existsSync(path));
    if (found) return join(dirname(found), JSON.parse(readFileSync(found, 'utf8')).bin.node);
  }
  return undefined;
}

function relaunch() {
  const advice = `Install Node ${NEEDED_MAJOR} or later, or install Ownerscope with its optional dependencies.`;
  const node = packagedNode();
  if (!node) fail(`this is Node ${process.versions.node}, and the packaged Node is missing. ${advice}`);
  const child = spawn(node, [fileURLToPath(import.meta.url), ...process.argv.slice(2)], {
    stdio: ['inherit', 'inherit', 'inherit', 'ipc'],
  });
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => child.kill(signal));
  child.on('error', (error) => fail(`the packaged Node does not run here (${error.message}). ${advice}`));
  child.on('exit', (code, signal) => {
    if (!signal) process.exit(code);
    process.removeAllListeners(signal);
    process.kill(process.pid, signal);
  });
}

if (!existsSync(main)) fail('it is not built yet. Run `npm run build`.');

if (Number.parseInt(process.versions.node) < NEEDED_MAJOR) {
  relaunch();
} else {
  // SIGKILL cannot be forwarded, but it closes the channel to the launcher.
  process.on('disconnect', () => process.kill(process.pid, 'SIGTERM'));
  process.channel?.unref();
  // Not in Node's default place, which other users can write to. Where this one is read-only, there is no cache.
  module.enableCompileCache(fileURLToPath(new URL('compiled', main)));
  await import(main.href);
}
