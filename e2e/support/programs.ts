import { spawnSync } from 'node:child_process';
import { accessSync, constants, existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, dirname, join } from 'node:path';
import { until } from './until';

function kubernetesAt(version: string) {
  return {
    folder: `kubernetes-${version}`,
    packages: [`kubernetes-server=${version}`, `kubernetes-client=${version}`, 'etcd'],
  };
}

const KUBERNETES = kubernetesAt('1.34.3');
const POSTGRESQL = { folder: 'postgresql', packages: ['postgresql'] };
const CONDA_FORGE = {
  etcd: KUBERNETES,
  'kube-apiserver': KUBERNETES,
  'kube-controller-manager': KUBERNETES,
  kubectl: KUBERNETES,
  postgres: POSTGRESQL,
  initdb: POSTGRESQL,
  helm: { folder: 'helm', packages: ['kubernetes-helm'] },
  'oauth2-proxy': { folder: 'oauth2-proxy', packages: ['oauth2-proxy'] },
};
const INSTALL_DEADLINE = 15 * 60_000;

function isProgram(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return true;
  } catch {
    return false;
  }
}

export function onPath(...names: string[]): string | undefined {
  const folders = (process.env.PATH ?? '').split(delimiter).filter(Boolean);
  return names.flatMap((name) => folders.map((folder) => join(folder, name))).find(isProgram);
}

/** The variable that may hold a program's path: `KUBE_APISERVER_BIN`. */
function settingFor(name: string): string {
  return `${name.toUpperCase().replaceAll('-', '_')}_BIN`;
}

export function fromSetting(name: string): string | undefined {
  const path = process.env[settingFor(name)];
  if (path && !isProgram(path)) throw new Error(`${settingFor(name)} is ${path}, which is not a program.`);
  return path || undefined;
}

/** Takes the lock unless a living process holds it. */
function takeLock(path: string): boolean {
  if (existsSync(path)) {
    try {
      process.kill(Number(readFileSync(path, 'utf8')), 0);
      return false;
    } catch {
      rmSync(path, { force: true });
    }
  }
  writeFileSync(path, String(process.pid), { flag: 'wx' });
  return true;
}

/** The kubectl on PATH may be years older than the control plane. */
async function matchingKubectl(name: string): Promise<string | undefined> {
  if (name !== 'kubectl') return undefined;
  return [join(dirname(await findProgram('kube-apiserver')), name)].find(isProgram);
}

/**
 * A program's path: from its `NAME_BIN` variable or PATH, else installed once from conda-forge into the cache.
 * A part of one `kubernetesVersion` always comes from conda-forge.
 */
export async function findProgram(
  name: keyof typeof CONDA_FORGE,
  kubernetesVersion?: string,
): Promise<string> {
  const found = kubernetesVersion
    ? undefined
    : (fromSetting(name) ?? (await matchingKubectl(name)) ?? onPath(name));
  if (found) return found;

  const { folder, packages } = kubernetesVersion ? kubernetesAt(kubernetesVersion) : CONDA_FORGE[name];
  // Root has to run PostgreSQL as another user, who cannot enter root's home.
  const isShared = folder === POSTGRESQL.folder && process.getuid?.() === 0;
  const cache = join(
    isShared ? '/var/cache' : process.env.XDG_CACHE_HOME || join(homedir(), '.cache'),
    'ownerscope',
  );
  const prefix = join(cache, folder);
  const path = join(prefix, 'bin', name);
  const lock = `${prefix}.lock`;
  if (isProgram(path) && !existsSync(lock)) return path;

  const flags = ['create', '-y', '-q', '-p', prefix, '--override-channels', '-c', 'conda-forge', ...packages];
  const howTo = [
    'Do one of these, then try again:',
    `  - put ${name} on PATH, or set ${settingFor(name)} to its path;`,
    '  - install micromamba, mamba or conda, and it is fetched for you with:',
    `      micromamba ${flags.join(' ')}`,
  ].join('\n');
  const installer = onPath('micromamba', 'mamba', 'conda');
  if (!installer) throw new Error(`${name} was not found. ${howTo}`);

  mkdirSync(cache, { recursive: true });
  await until(`another process to finish installing ${folder}`, () => takeLock(lock), INSTALL_DEADLINE);
  try {
    if (isProgram(path)) return path;
    console.error(`Installing ${packages.join(', ')} from conda-forge into ${prefix}`);
    rmSync(prefix, { recursive: true, force: true });
    const { status } = spawnSync(installer, flags, { stdio: ['ignore', 2, 2], timeout: INSTALL_DEADLINE });
    if (status === 0 && isProgram(path)) return path;
    rmSync(prefix, { recursive: true, force: true });
    throw new Error(`${installer} could not install ${name}. ${howTo}`);
  } finally {
    rmSync(lock, { force: true });
  }
}
