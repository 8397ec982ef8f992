import { existsSync } from 'node:fs';
import { isIPv6 } from 'node:net';
import { homedir } from 'node:os';
import path from 'node:path';
import { Problem } from '@/lib/model/errors/problem';
import {
  type ClusterEntry,
  type KubeconfigFile,
  readKubeconfigFile,
  type UserEntry,
} from './kubeconfig-file';

export const IN_CLUSTER = 'in-cluster';
const SERVICE_ACCOUNT_FOLDER = '/var/run/secrets/kubernetes.io/serviceaccount';

/** Where one context's API server is, and how to prove who we are to it. */
export interface ContextConfig {
  cluster: ClusterEntry & { server: string };
  user: UserEntry;
  /** The namespace that kubectl would use without `-n`. */
  namespace?: string;
}

export interface Kubeconfig {
  /** The files that it was read from; none for a Pod's own service account. */
  files: string[];
  contexts: string[];
  /** Absent if there are several contexts and none is marked as current. */
  currentContext?: string;
  /** Reads the files again, so that a new login is seen. Throws a `Problem` if the context cannot be used. */
  context(name: string): ContextConfig;
}

function contextIn(files: KubeconfigFile[], name: string, origin: string): ContextConfig {
  // As in kubectl, the first file to define a name wins.
  const contexts = files.flatMap((file) => file.contexts ?? []);
  const entry = contexts.find((other) => other.name === name);
  if (!entry) {
    const known = [...new Set(contexts.map((other) => other.name))].join(', ');
    throw new Problem(404, `There is no context "${name}" in ${origin}. It has: ${known}.`);
  }
  const broken = (why: string): Problem => new Problem(500, `The context "${name}" in ${origin} ${why}.`);
  const { cluster: clusterName, user: userName, namespace } = entry.context ?? {};
  const cluster = files
    .flatMap((file) => file.clusters ?? [])
    .find((other) => other.name === clusterName)?.cluster;
  if (!cluster) throw broken(`names the cluster "${clusterName ?? ''}", which is not defined`);
  const user = files.flatMap((file) => file.users ?? []).find((other) => other.name === userName);
  if (userName && !user) throw broken(`names the user "${userName}", which is not defined`);
  const server = cluster.server?.includes('://') ? cluster.server : `https://${cluster.server ?? ''}`;
  if (!/^https?:$/.test(URL.parse(server)?.protocol ?? '')) throw broken('has no valid server address');
  return { cluster: { ...cluster, server }, user: user?.user ?? {}, namespace: namespace ?? undefined };
}

function fromFiles(files: string[], isNamed: boolean): Kubeconfig | undefined {
  const origin = files.join(', ');
  const contents = files.map(readKubeconfigFile);
  const contexts = [...new Set(contents.flatMap((file) => file.contexts ?? []).map(({ name }) => name))];
  if (contexts.length === 0) {
    // Tools leave an empty kubeconfig behind when their last cluster is deleted.
    if (!isNamed && contents.every((file) => !file.clusters?.length && !file['current-context']))
      return undefined;
    throw new Problem(500, `The kubeconfig ${origin} defines no context.`);
  }
  const current = contents.find((file) => file['current-context'])?.['current-context'];
  return {
    files,
    contexts,
    currentContext: current ?? (contexts.length === 1 ? contexts[0] : undefined),
    context: (name) => contextIn(files.map(readKubeconfigFile), name, origin),
  };
}

function fromServiceAccount(env: Environment, folder: string): Kubeconfig | undefined {
  const { KUBERNETES_SERVICE_HOST: host, KUBERNETES_SERVICE_PORT: port = '443' } = env;
  const tokenFile = path.join(folder, 'token');
  if (!host || !existsSync(tokenFile)) return undefined;
  const name = IN_CLUSTER;
  const server = `https://${isIPv6(host) ? `[${host}]` : host}:${port}`;
  const file: KubeconfigFile = {
    clusters: [{ name, cluster: { server, 'certificate-authority': path.join(folder, 'ca.crt') } }],
    users: [{ name, user: { tokenFile } }],
    contexts: [{ name, context: { cluster: name, user: name } }],
  };
  return {
    files: [],
    contexts: [name],
    currentContext: name,
    context: (wanted) => contextIn([file], wanted, "this Pod's service account"),
  };
}

type Environment = Readonly<Record<string, string | undefined>>;

/**
 * Looks where kubectl does: the named file, else those in KUBECONFIG, else ~/.kube/config, else the Pod's
 * service account. Nothing if there is none at all; throws a `Problem` if one is present but broken.
 */
export function loadKubeconfig(
  named?: string,
  env: Environment = process.env,
  serviceAccountFolder = SERVICE_ACCOUNT_FOLDER,
): Kubeconfig | undefined {
  const split = (list: string): string[] => list.split(path.delimiter).filter(Boolean);
  if (named) return fromFiles(existsSync(named) ? [named] : split(named), true);
  const candidates = env.KUBECONFIG
    ? split(env.KUBECONFIG)
    : [path.join(env.HOME ?? homedir(), '.kube', 'config')];
  return fromFiles(candidates.filter(existsSync), false) ?? fromServiceAccount(env, serviceAccountFolder);
}
