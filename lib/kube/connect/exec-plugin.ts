import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { text as readText } from 'node:stream/consumers';
import { isatty } from 'node:tty';
import { parse } from 'yaml';
import { fields, type Json, text, time } from './json';
import type { ClusterEntry, ExecEntry } from './kubeconfig-file';
import { kubercRefusal, lookPath } from './kuberc';
import { pemOf } from './pem';

/** Long enough for a sign-in in the browser. */
const TIMEOUT = 120_000;
const STDERR_KEPT = 500;
const EXTENSION = 'client.authentication.k8s.io/exec';

export interface PluginCredential {
  token?: string;
  /** PEM. */
  cert?: string;
  key?: string;
  expiresAt?: number;
}

/** Follows `rest.ConfigToExecCluster`. */
function clusterInfo({ 'certificate-authority': caFile, extensions, ...cluster }: ClusterEntry): object {
  const ca = pemOf(cluster['certificate-authority-data'], caFile);
  return {
    ...cluster,
    'certificate-authority-data': ca && Buffer.from(ca).toString('base64'),
    config: extensions?.find(({ name }) => name === EXTENSION)?.extension ?? null,
  };
}

function environmentFor(exec: ExecEntry, cluster: ClusterEntry, interactive: boolean): NodeJS.ProcessEnv {
  return {
    ...process.env,
    ...Object.fromEntries((exec.env ?? []).map(({ name, value = '' }) => [name, value])),
    KUBERNETES_EXEC_INFO: JSON.stringify({
      apiVersion: exec.apiVersion ?? 'client.authentication.k8s.io/v1',
      kind: 'ExecCredential',
      spec: { interactive, cluster: exec.provideClusterInfo ? clusterInfo(cluster) : undefined },
    }),
  };
}

/** The parser's own error would quote the output, which may hold a credential. */
function statusIn(output: string): Json {
  try {
    return fields(parse(output, { logLevel: 'silent' }), 'status');
  } catch {
    return {};
  }
}

function credentialIn(output: string): PluginCredential | undefined {
  const status = statusIn(output);
  const credential = {
    token: text(status.token),
    cert: text(status.clientCertificateData),
    key: text(status.clientKeyData),
    expiresAt: time(status.expirationTimestamp),
  };
  return (credential.token ?? (credential.cert && credential.key)) ? credential : undefined;
}

/** Follows client-go's `refreshCredsLocked`, and adds a deadline. */
export async function runPlugin(
  exec: ExecEntry,
  cluster: ClusterEntry,
  closed: AbortSignal,
): Promise<PluginCredential> {
  const { command = '', interactiveMode } = exec;
  const failure = (why: string): Error => new Error(`The credential plugin "${command}" ${why}`.trim());
  const refusal = kubercRefusal(command, process.env);
  if (refusal) throw failure(`may not run: ${refusal}.`);
  // A PATH that the kubeconfig sets is the plugin's own, and does not choose the plugin.
  const program = lookPath(command, process.env);
  if (!program) throw failure(`is not installed. ${exec.installHint ?? ''}`);
  const interactive = interactiveMode !== 'Never' && isatty(0);
  if (interactiveMode === 'Always' && !interactive)
    throw failure('has interactiveMode Always, and standard input is not a terminal.');

  const deadline = AbortSignal.timeout(TIMEOUT);
  const plugin = spawn(program, exec.args ?? [], {
    argv0: command,
    env: environmentFor(exec, cluster, interactive),
    stdio: [interactive ? 'inherit' : 'ignore', 'pipe', 'pipe'],
    signal: AbortSignal.any([closed, deadline]),
    killSignal: 'SIGKILL',
  });
  let stderr = '';
  // Prompts and device codes are printed here.
  plugin.stderr.setEncoding('utf8').on('data', (chunk: string) => {
    stderr = (stderr + chunk).slice(-STDERR_KEPT);
    process.stderr.write(chunk);
  });
  const ended = once(plugin, 'close', { signal: deadline });
  const [stdout] = await Promise.all([readText(plugin.stdout), ended]).catch((error: unknown) => {
    throw failure(deadline.aborted ? `did not finish in ${TIMEOUT / 1000} s.` : `failed: ${String(error)}`);
  });
  if (plugin.exitCode !== 0)
    throw failure(`failed: ${stderr.trim() || String(plugin.exitCode ?? plugin.signalCode)}`);
  const credential = credentialIn(stdout);
  if (!credential) throw failure('printed no token or certificate.');
  return credential;
}
