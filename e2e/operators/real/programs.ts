import { execFileSync } from 'node:child_process';
import { homedir } from 'node:os';
import { join } from 'node:path';

const CACHE = join(homedir(), '.cache', 'ownerscope', 'operators');

export interface Program {
  name: string;
  command: string[];
  electsLeader: boolean;
}

function run(folder: string, program: string, ...flags: string[]): void {
  execFileSync(program, flags, { cwd: join(import.meta.dirname, folder), stdio: 'inherit' });
}

/** Its binary is called `manager`, as kubebuilder's is, so its field manager tells nothing. */
export function buildControllerRuntime(): Program {
  const binary = join(CACHE, 'manager');
  run('controller-runtime', 'go', 'build', '-o', binary, '.');
  return { name: 'controller-runtime', command: [binary], electsLeader: true };
}

export function installKopf(): Program {
  const environment = join(CACHE, 'kopf');
  run('kopf', 'python3', '-m', 'venv', environment);
  run('kopf', join(environment, 'bin', 'pip'), 'install', '--quiet', '-r', 'requirements.txt');
  const handlers = join(import.meta.dirname, 'kopf', 'handlers.py');
  const command = [
    join(environment, 'bin', 'python'),
    '-B',
    '-m',
    'kopf',
    'run',
    '--standalone',
    '--all-namespaces',
    handlers,
  ];
  return { name: 'kopf', command, electsLeader: false };
}
