import { spawnSync } from 'node:child_process';
import type { ControlPlane } from '../cluster/control-plane';
import { findProgram } from '../support/programs';

/** The real kubectl, giving what a terminal shows: its warnings, then its output. */
export async function kubectlFor(cluster: ControlPlane, home: string): Promise<(line: string) => string> {
  const program = await findProgram('kubectl');
  return (line) => {
    const { stdout, stderr } = spawnSync(program, ['--kubeconfig', cluster.kubeconfig, ...line.split(' ')], {
      encoding: 'utf8',
      maxBuffer: 2 ** 28,
      env: { HOME: home, KUBECTL_KYAML: 'true' },
    });
    return stderr + stdout;
  };
}

export function everything(kubectl: (line: string) => string): string {
  const types = kubectl('api-resources --verbs=list -o name').trim().split('\n');
  return kubectl(`get ${types.join()} -A -o yaml --show-managed-fields`);
}
