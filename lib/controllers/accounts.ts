import { type Context, hasSettled, memoized } from '@/lib/graph/context';
import { podsIn } from '@/lib/graph/pods';
import { SERVICE_ACCOUNT } from '@/lib/model/kinds';
import { isTerminating } from '@/lib/model/record';
import { compareRefs, type Ref } from '@/lib/model/ref';
import { code, say } from '@/lib/model/sentence';
import { departurePresence, podPresence, type Presence, workloadPresence } from './presence';
import { type Grant, subjectKey } from './rbac';

/** Whatever is installed to run as a ServiceAccount, or nothing if its Pods have not been read. */
const runningAs = memoized((context, account): Presence[] | undefined => {
  const workloads = context.graph.indexed('workloadAccounts', account).sort(compareRefs);
  const installed = workloads.flatMap((workload) => workloadPresence(context, workload) ?? []);
  if (installed.length > 0) return installed;
  const [namespace = '', name] = account.split('/');
  return podsIn(context, namespace)
    ?.filter(({ pod, facts }) => facts.serviceAccount === name && (facts.ready || !isTerminating(pod)))
    .flatMap(({ pod, facts }) => podPresence(pod, facts) ?? []);
});

/** Follows a binding to the workloads behind it, or to the proof that there are none. */
export function subjectPresences(
  context: Context,
  { subject, binding }: Pick<Grant, 'subject' | 'binding'>,
): Presence[] {
  const { kind, namespace = '', name } = subject;
  if (kind !== 'ServiceAccount') {
    const evidence = say`${binding} names ${kind} ${code(name, binding)}, which may run outside the cluster.`;
    return [{ object: binding, state: 'external', names: [name], evidence: [evidence] }];
  }
  const installed = runningAs(context, subjectKey(subject));
  if (installed?.length) return installed;

  const existing = context.graph.named(SERVICE_ACCOUNT, namespace, name);
  const account: Ref = { apiVersion: 'v1', kind, namespace, name, uid: existing?.uid ?? '' };
  const known = { object: account, names: [name] };
  if (!installed || !context.graph.isLive(SERVICE_ACCOUNT, namespace)) {
    return [{ ...known, state: 'unseen', evidence: [say`What runs as ${account} has not been read.`] }];
  }
  const departures = context.graph
    .departedWorkloads()
    .filter(({ object, serviceAccount }) => object.namespace === namespace && serviceAccount === name)
    .sort((a, b) => b.at - a.at)
    .slice(0, 1)
    .map((departure) => departurePresence(context, departure));
  const [finished] = context.graph.indexed('workloadAccounts', subjectKey(subject)).sort(compareRefs);
  // The account of an installer's hook says nothing of where the controller is.
  if (existing && finished) {
    const unused = say`Only ${finished}, which is not running, uses ${account}.`;
    return [...departures, { ...known, state: 'gone', evidence: [unused] }];
  }
  const mayBeRedeploying = existing !== undefined && departures.some(({ trace }) => !trace);
  const evidence = existing
    ? say`${binding} remains, but no workload runs as its ${account}.`
    : say`${binding} remains, but its ${account} is gone.`;
  const trace = hasSettled(context, binding.uid) && !mayBeRedeploying;
  return [...departures, { ...known, state: 'gone', trace, evidence: [evidence] }];
}
