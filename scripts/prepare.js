// npm runs this after an install in a checkout, and in a temporary clone when it installs from a git URL.
import { execSync } from 'node:child_process';
import { basename } from 'node:path';

// `--global` leaks into the install that npm runs in the clone. That installs nothing there, and swaps the
// folder that is being unpacked for a link to the clone, which is then deleted.
if (process.env.npm_config_global === 'true' && basename(process.cwd()).startsWith('git-clone')) {
  console.error(
    'npm cannot build a package while it installs it globally from git. ' +
      'Leave out --global, or run `npm pack` on the same URL and install that tarball.',
  );
  process.exit(2);
}

// Not on standard output, where `npm pack` prints the tarball's name.
execSync('npm run build', { stdio: ['ignore', process.stderr, process.stderr] });
