// An account that no workload runs as may still be in use.
import type { Context } from '@/lib/graph/context';
import { LEASE } from '@/lib/model/objects/kinds';
import { compareRefs, type Ref } from '@/lib/model/objects/ref';
import { say, type Sentence } from '@/lib/model/text/sentence';
import { electionOf, holdersOf, leasesIn } from './elections';
import { rightOf } from './rights';

/** The API server sets it to the day on which a token Secret was last used. A Pod's own token does not count. */
const LAST_USED = 'kubernetes.io/legacy-token-last-used';
const TOKEN_IN_USE_MS = 7 * 86_400_000;
/** They start Pods with no workload of Kubernetes' own between runs or at zero, and their templates are not read. */
const CUSTOM_WORKLOADS = [
  'CronWorkflow.argoproj.io',
  'ScaledJob.keda.sh',
  'AdvancedCronJob.apps.kruise.io',
  'CloneSet.apps.kruise.io',
  'DaemonSet.apps.kruise.io',
  'StatefulSet.apps.kruise.io',
];

type Use = (context: Context, account: Ref, key: string) => Sentence | undefined;

const byToken: Use = (context, account, key) => {
  const [token] = context.graph
    .indexed('tokens', key)
    .filter(({ labels }) => !context.passed((Date.parse(labels[LAST_USED] ?? '') || 0) + TOKEN_IN_USE_MS))
    .sort(compareRefs);
  return token && say`The token of ${account} in ${token} is in use, perhaps from outside the cluster.`;
};

const byImpersonation: Use = ({ graph }, account) => {
  const [role] = graph
    .indexed('impersonated', account.name)
    .filter(({ namespace = account.namespace }) => namespace === account.namespace)
    .sort(compareRefs);
  return role && say`${role} lets another act as ${account}.`;
};

/** Any number of Leases in kube-system are held by a control plane that has no Pods here. */
const byLease: Use = (context, account, key) => {
  const { namespace = '' } = account;
  const lease = (namespace === 'kube-system' ? [] : leasesIn(context, namespace)).find(
    ({ uid, name }) =>
      electionOf(context, uid)?.lapsedAt === undefined &&
      holdersOf(context, uid).length === 0 &&
      rightOf(context, key, { groupKind: LEASE, namespace, name }) !== undefined,
  );
  return lease && say`${lease} is held by no Pod of this cluster, and ${account} may hold it.`;
};

const byCustomWorkload: Use = ({ graph }, account) => {
  const [workload] = CUSTOM_WORKLOADS.flatMap((kind) => graph.ofKind(kind, account.namespace)).sort(
    compareRefs,
  );
  return workload && say`${workload} may start Pods as ${account}.`;
};

/** Why something unseen may be acting as this ServiceAccount, which exists. */
export function otherUsesOf(context: Context, account: Ref): Sentence[] {
  const key = `${account.namespace ?? ''}/${account.name}`;
  return [byToken, byImpersonation, byLease, byCustomWorkload].flatMap(
    (use) => use(context, account, key) ?? [],
  );
}
