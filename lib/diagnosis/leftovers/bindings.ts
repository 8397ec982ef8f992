// Rights that wait for whoever next makes a ServiceAccount of that name.
import { isAccount } from '@/lib/controllers/rights';
import { type Context, memoized } from '@/lib/graph/context';
import { subjectKey } from '@/lib/graph/controller-keys';
import { departureKey } from '@/lib/graph/history';
import { factsOf } from '@/lib/model/objects/facts';
import { CLUSTER_ROLE_BINDING, NAMESPACE, SERVICE_ACCOUNT } from '@/lib/model/objects/kinds';
import type { ObjectRecord } from '@/lib/model/objects/record';
import { compareRefs, refOf } from '@/lib/model/objects/ref';
import { code, listed, say } from '@/lib/model/text/sentence';
import { mayBeManaged } from './absent-managers';
import { type Leftover, mayBeLeftover, type Origin } from './leftover';
import { originsByAccount } from './dead-controllers';

/** Kubernetes and its distributions bind accounts that exist only if some controller is switched on. */
function isDefault({ name, labels }: ObjectRecord, subject: string): boolean {
  return (
    labels['kubernetes.io/bootstrapping'] !== undefined ||
    labels['addonmanager.kubernetes.io/mode'] !== undefined ||
    name.startsWith('system:') ||
    (subject.startsWith('kube-system/') && name.includes(':'))
  );
}

/** Add-ons bind Kubernetes' own accounts too, as KEDA does the autoscaler's. */
function mayBeOfKubernetes({ graph }: Context, subject: string): boolean {
  return (
    subject.startsWith('kube-system/') &&
    (!graph.isLive(CLUSTER_ROLE_BINDING) ||
      graph.indexed('bindingSubjects', subject).some((binding) => isDefault(binding, subject)))
  );
}

/** Keyed `namespace/name`. One that a workload still names is missing, and should be made again. */
const isGone = memoized((context, subject): boolean => {
  const { graph } = context;
  const [namespace = '', name = ''] = subject.split('/');
  if (!isAccount(subject) || graph.named(SERVICE_ACCOUNT, namespace, name)) return false;
  // Kubernetes makes the default account again.
  const comesBack =
    name === 'default' &&
    (!graph.isLive(NAMESPACE) || graph.named(NAMESPACE, undefined, namespace) !== undefined);
  const departure = graph.departure(departureKey(SERVICE_ACCOUNT, namespace, name));
  return (
    graph.isLive(SERVICE_ACCOUNT, namespace) &&
    !comesBack &&
    !mayBeOfKubernetes(context, subject) &&
    graph.indexedCount('workloadAccounts', subject) === 0 &&
    (!departure || context.passed(departure.at + context.stuckAfter))
  );
});

function leftoverOf(context: Context, binding: ObjectRecord, subject: string): Leftover[] {
  const facts = factsOf(binding, 'binding');
  const subjects = facts?.subjects.map(subjectKey) ?? [];
  // An install may bind the accounts of all its optional parts at once.
  const isIdle = subjects[0] === subject && subjects.every((one) => isGone(context, one));
  if (
    !facts ||
    !isIdle ||
    isDefault(binding, subject) ||
    !mayBeLeftover(context, binding) ||
    mayBeManaged(context, binding)
  )
    return [];
  const account = say`ServiceAccount ${code(subject, binding)}`;
  const origin: Origin = originsByAccount(context)[subject] ?? {
    key: `account ${subject}`,
    name: account,
    brief: say`Bound to ${account}, which is gone`,
  };
  const role = say`${facts.role.kind} ${code(facts.role.name, binding)}`;
  return [
    {
      object: refOf(binding),
      reason: 'account-gone',
      origin,
      summary: say`${binding} grants ${role} to ${account}, which is gone.`,
      evidence: [
        say`No such ServiceAccount exists as ${listed(subjects.map((one) => code(one, binding)))}, and it has no other subject.`,
        say`No workload names such an account.`,
      ],
      advice: say`Whoever makes a ServiceAccount of that name gets these rights. Delete the binding, unless the account is about to be made.`,
    },
  ];
}

const boundTo = memoized((context, subject): Leftover[] =>
  isGone(context, subject)
    ? context.graph
        .indexed('bindingSubjects', subject)
        .sort(compareRefs)
        .flatMap((binding) => leftoverOf(context, binding, subject))
    : [],
);

export const idleBindings = memoized((context): Leftover[] =>
  context.graph
    .indexKeys('bindingSubjects')
    .sort()
    .flatMap((subject) => boundTo(context, subject)),
);
