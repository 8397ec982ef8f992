import { kubectlIn, namesOf } from '@/lib/actions/kubectl';
import type { Context } from '@/lib/graph/context';
import { REASONS } from '@/lib/model/diagnosis/reasons';
import { factsOf } from '@/lib/model/objects/facts';
import { DAEMON_SET, DEPLOYMENT, STATEFUL_SET } from '@/lib/model/objects/kinds';
import type { Ref } from '@/lib/model/objects/ref';
import { code, say, type Sentence } from '@/lib/model/text/sentence';
import { servicesOf } from '@/lib/rules/requests/uninstalled';
import { isOfCaller, type Remedy } from './remedies';

/** What makes a deletion of the cause's object a matter for a person to check first. */
export function checkOf(
  { graph }: Context,
  { cause, action }: Remedy,
  objects: Sentence,
): Sentence | undefined {
  const { reason, object } = cause;
  if (action?.type !== 'delete') return undefined;
  const caller = isOfCaller(cause) ? graph.object(object.uid) : undefined;
  const isAmongWorkloads = (caller ? servicesOf(caller) : []).some(
    (service) => service && graph.ofKind(DEPLOYMENT, service.namespace).length > 0,
  );
  if (isAmongWorkloads) return say`Only if none of the workloads beside its Service was its backend.`;
  if (reason === 'node-unreachable') return say`Only if the machine is off.`;
  return ['claim-in-use', 'volume-bound', 'in-use'].includes(reason)
    ? say`Only if you can do without ${objects}, which nobody has deleted.`
    : undefined;
}

/** Why a step writes. */
export function reasonOf({ cause, verdict }: Remedy): Sentence {
  if (cause.reason === 'api-service') return say`Its backend is gone. It holds every namespace.`;
  if (cause.reason === 'admission-webhook')
    return say`Its backend is gone, so it refuses the writes that are needed.`;
  if (cause.reason !== 'finalizer') return say`${REASONS[cause.reason].brief ?? cause}.`;
  return verdict === 'dead' ? say`No controller will remove it.` : say`You chose to skip its clean-up.`;
}

/** The title of a step that is left to a person or to a controller. */
export function chore({ cause, finalizer, verdict }: Remedy, objects: Sentence): Sentence {
  if (cause.reason !== 'finalizer' || finalizer === undefined) return say`${cause}`;
  const name = code(finalizer, cause.object);
  const controller = cause.judgement?.controller?.object;
  if (cause.judgement?.basis === 'built-in') return say`Get Kubernetes to remove ${name} from ${objects}`;
  if (verdict === 'alive')
    return say`Wait for ${controller ?? 'its controller'} to remove ${name} from ${objects}`;
  return verdict === 'down'
    ? say`Bring back ${controller ?? 'its controller'}, to remove ${name} from ${objects}`
    : say`Find the controller that removes ${name} from ${objects}`;
}

export function adviceOf({ cause, verdict }: Remedy): Sentence {
  if (cause.verdict === 'dead' && verdict !== 'dead')
    return say`Its controller will have gone by then, but cannot be called dead yet. Run it from elsewhere, or skip its clean-up.`;
  if (isOfCaller(cause))
    return say`What serves it is still installed, or serves another part of it, so it is not deleted. Restore its backend.`;
  return cause.advice;
}

/** The line that brings a controller back, or shows what a live one is doing. */
export function commandFor(
  { graph }: Context,
  { cause: { judgement } }: Pick<Remedy, 'cause'>,
  sees: (object: Ref) => boolean,
  kubeContext: string | undefined,
): string | undefined {
  const workload = graph.object(judgement?.controller?.object.uid ?? '');
  const kind = workload && graph.kind(workload.groupKind);
  if (!kind || !sees(workload) || ![DEPLOYMENT, STATEFUL_SET, DAEMON_SET].includes(kind.groupKind))
    return undefined;
  const [kubectl, name] = [kubectlIn(kubeContext), namesOf(kind, [workload])];
  if (judgement?.verdict !== 'down' || judgement.basis === 'no-rights')
    return `${kubectl} logs ${name} --tail=100`;
  return factsOf(workload, 'workload')?.replicas === 0 && kind.groupKind !== DAEMON_SET
    ? `${kubectl} scale ${name} --replicas=1`
    : `${kubectl} rollout restart ${name}`;
}
