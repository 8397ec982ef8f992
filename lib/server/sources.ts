import { KubeClient } from '@/lib/kube/connect/client';
import { type Kubeconfig, loadKubeconfig } from '@/lib/kube/connect/kubeconfig';
import { LiveSource } from '@/lib/kube/watch/live-source';
import { isProblem, Problem } from '@/lib/model/errors/problem';
import type { Runtime } from './runtime';

const HOW_TO_CONNECT =
  'Point --kubeconfig or KUBECONFIG at a kubeconfig that kubectl can use, and start again.';

function addContexts({ settings, clusters }: Runtime, kubeconfig: Kubeconfig): void {
  const { contexts, currentContext } = kubeconfig;
  const named = settings.context ?? (currentContext === undefined ? [] : [currentContext]);
  // Signed-in users must not get to use every credential that happens to be in the server's kubeconfig.
  const offered = new Set(settings.auth === 'none' ? [...named, ...contexts] : named);
  if (offered.size === 0)
    throw new Problem(400, `No context is current. Choose with --context: ${contexts.join(', ')}.`);
  const { clusterName } = settings;
  if (clusterName !== undefined && clusterName !== named[0] && offered.has(clusterName))
    throw new Problem(400, `--cluster-name ${clusterName} is the name of another context.`);
  for (const context of offered) {
    const name = (context === named[0] ? clusterName : undefined) ?? context;
    const client = new KubeClient(kubeconfig, context);
    const source = new LiveSource(client, {
      namespaces: settings.namespace,
      excludeKinds: settings.excludeKind,
      // A probe is a dry run with the server's own credentials, which nobody asked for.
      probes: !settings.readOnly && settings.auth === 'none',
    });
    const auditLog = named.includes(context) ? settings.auditLog : undefined;
    const cluster = clusters.add({ name, context, mode: 'live', source, client, auditLog });
    if (named.includes(context)) cluster.start();
  }
}

function checkContexts(kubeconfig: Kubeconfig, named: string[] = []): void {
  const unknown = named.find((name) => !kubeconfig.contexts.includes(name));
  if (unknown === undefined) return;
  throw new Problem(
    400,
    `--context ${unknown} is not in the kubeconfig. It has: ${kubeconfig.contexts.join(', ')}.`,
  );
}

function explain({ clusters, log }: Runtime, message: string): void {
  clusters.setup = { state: 'misconfigured', message, advice: HOW_TO_CONNECT };
  log.warn(`${message} ${HOW_TO_CONNECT}`);
}

/** A kubeconfig that is missing or broken leaves the server up, to say so and to open stored incidents. */
export async function addSources(runtime: Runtime): Promise<void> {
  const { settings, dumps } = runtime;
  if (settings.from !== undefined) return dumps.addFile(settings.from);
  let kubeconfig: Kubeconfig | undefined;
  try {
    kubeconfig = loadKubeconfig(settings.kubeconfig);
  } catch (error) {
    if (!isProblem(error)) throw error;
    explain(runtime, error.message);
    return;
  }
  if (kubeconfig) {
    checkContexts(kubeconfig, settings.context);
    addContexts(runtime, kubeconfig);
  } else if (settings.context || settings.auth !== 'none') {
    // Whoever names a context or sets up sign-in expects a real cluster.
    explain(runtime, 'No kubeconfig was found.');
  } else {
    await dumps.addSample();
    explain(runtime, 'No kubeconfig was found, so this is a recorded sample.');
  }
}
