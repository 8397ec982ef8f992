import { execFile } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { fields, parseJson, text, time } from './json';
import type { ClusterEntry, ExecEntry } from './kubeconfig-file';

/** Long enough for a sign-in in the browser. */
const TIMEOUT = 120_000;
const STDERR_KEPT = 500;

export interface PluginCredential {
  token?: string;
  /** PEM. */
  certificate?: string;
  key?: string;
  expiresAt?: number;
}

function execInfo(exec: ExecEntry, cluster: ClusterEntry): string {
  const { 'certificate-authority': caFile, ...info } = cluster;
  if (exec.provideClusterInfo && caFile)
    info['certificate-authority-data'] ??= readFileSync(caFile, 'base64');
  return JSON.stringify({
    apiVersion: exec.apiVersion ?? 'client.authentication.k8s.io/v1',
    kind: 'ExecCredential',
    spec: { interactive: false, cluster: exec.provideClusterInfo ? info : undefined },
  });
}

function credentialIn(output: string): PluginCredential | undefined {
  const status = fields(parseJson(output), 'status');
  const credential = {
    token: text(status.token),
    certificate: text(status.clientCertificateData),
    key: text(status.clientKeyData),
    expiresAt: time(status.expirationTimestamp),
  };
  return (credential.token ?? (credential.certificate && credential.key)) ? credential : undefined;
}

/** client-node's own runner has no deadline, hides the plugin's prompts and does not set KUBERNETES_EXEC_INFO. */
export function runPlugin(
  exec: ExecEntry,
  cluster: ClusterEntry,
  signal: AbortSignal,
): Promise<PluginCredential> {
  const env = {
    ...process.env,
    ...Object.fromEntries((exec.env ?? []).map(({ name, value }) => [name, value])),
    KUBERNETES_EXEC_INFO: execInfo(exec, cluster),
  };
  return new Promise((resolve, reject) => {
    const fail = (why: string): void =>
      reject(new Error(`The credential plugin "${exec.command}" ${why}`.trim()));
    const options = { env, signal, timeout: TIMEOUT, killSignal: 'SIGKILL' } as const;
    const plugin = execFile(exec.command, exec.args ?? [], options, (error, stdout, stderr) => {
      const credential = credentialIn(stdout);
      if (error?.code === 'ENOENT') fail(`is not installed. ${exec.installHint ?? ''}`);
      else if (error?.killed) fail(`did not finish in ${TIMEOUT / 1000} s.`);
      else if (error) fail(`failed: ${stderr.trim().slice(-STDERR_KEPT) || String(error.code)}`);
      else if (credential) resolve(credential);
      else fail('printed no token or certificate.');
    });
    plugin.stdin?.end();
    // Device-code sign-ins print their instructions here.
    plugin.stderr?.on('data', (chunk: string) => process.stderr.write(chunk));
  });
}
