// npm runs this after an install in a checkout, and in a temporary clone when it installs from a git URL.
// In the clone the packaged Node may not be there yet, so it uses nothing newer than Node 20.
import { execSync } from 'node:child_process';
import { existsSync, lstatSync, mkdirSync, realpathSync, unlinkSync } from 'node:fs';
import { basename, join } from 'node:path';

const { npm_config_global: isGlobal, npm_config_global_prefix: prefix, npm_package_name: name } = process.env;

function npm(command) {
  execSync(`npm ${command}`, {
    stdio: ['ignore', 2, 2],
    env: { ...process.env, npm_config_global: 'false' },
  });
}

/** npm would unpack the package through this link, into a clone that it then deletes. */
function unlinkClone() {
  const installed = join(prefix, process.platform === 'win32' ? '' : 'lib', 'node_modules', name);
  if (!lstatSync(installed, { throwIfNoEntry: false })?.isSymbolicLink()) return;
  if (realpathSync(installed) !== realpathSync('.')) return;
  unlinkSync(installed);
  mkdirSync(installed);
}

// `--global` leaks into the install that npm runs in the clone, which then links the clone and installs nothing.
const isGlobalClone = isGlobal === 'true' && basename(process.cwd()).startsWith('git-clone');
const isSecondRun = existsSync('node_modules');
if (isGlobalClone && isSecondRun) unlinkClone();
if (!existsSync('node_modules')) npm('ci --ignore-scripts');
npm('run build');
