import { existsSync } from 'node:fs';
import { isIPv6 } from 'node:net';
import { homedir } from 'node:os';
import path from 'node:path';
import { Problem } from '@/lib/model/errors/problem';
import { mistakeIn } from './context-checks';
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
  /** Where an `auth-provider` is defined, whose new tokens are written back there. */
  providerHome?: { file: string; userName: string };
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

/** kubectl takes a bare `host:port` for plain HTTP. Where TLS is set up, that is surely not what is meant. */
function addressOf({ server = '', ...cluster }: ClusterEntry): string {
  if (server.includes('://')) return server.replace(/^\w+/, (scheme) => scheme.toLowerCase());
  const checking =
    cluster['certificate-authority'] ??
    cluster['certificate-authority-data'] ??
    cluster['insecure-skip-tls-verify'];
  return `${checking || !/:\d+\/?$/.test(server) || /:6?443\/?$/.test(server) ? 'https' : 'http'}://${server}`;
}

function contextIn(files: KubeconfigFile[], name: string, origin: string): ContextConfig {
  const broken = (why: string): Problem => new Problem(500, `The context "${name}" in ${origin} ${why}.`);
  // As in kubectl, the first file to define a name wins.
  const lookUp = <Entry extends { name?: string }>(
    list: (file: KubeconfigFile) => Entry[] | null | undefined,
    wanted: string | undefined,
  ): (Entry & { file?: string }) | undefined => {
    for (const file of files) {
      const [entry, twin] = (list(file) ?? []).filter((other) => other.name === wanted);
      if (twin) throw broken(`is ambiguous: "${wanted ?? ''}" is defined twice`);
      if (entry) return { ...entry, file: file.path };
    }
    return undefined;
  };
  const entry = lookUp((file) => file.contexts, name);
  if (!entry) {
    const known = new Set(files.flatMap((file) => file.contexts ?? []).map((other) => other.name));
    throw new Problem(404, `There is no context "${name}" in ${origin}. It has: ${[...known].join(', ')}.`);
  }
  const { cluster: clusterName, user: userName, namespace } = entry.context ?? {};
  const found = lookUp((file) => file.clusters, clusterName)?.cluster;
  if (!found) throw broken(`names the cluster "${clusterName ?? ''}", which is not defined`);
  const cluster = { ...found, server: addressOf(found) };
  const { protocol = '' } = URL.parse(cluster.server) ?? {};
  if (!/^https?:$/.test(protocol)) throw broken('has no valid server address');
  const named = lookUp((file) => file.users, userName);
  if (userName && !named && protocol === 'https:')
    throw broken(`names the user "${userName}", which is not defined`);
  const user = named?.user ?? {};
  const mistake = mistakeIn(cluster, user);
  if (mistake) throw broken(mistake);
  const providerHome =
    user['auth-provider'] && named?.file && userName ? { file: named.file, userName } : undefined;
  return { cluster, user, providerHome, namespace };
}

function fromFiles(files: string[], isNamed: boolean): Kubeconfig | undefined {
  const origin = files.join(', ');
  const contents = files.map(readKubeconfigFile);
  const contexts = [
    ...new Set(contents.flatMap((file) => file.contexts ?? []).flatMap(({ name }) => name ?? [])),
  ];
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
