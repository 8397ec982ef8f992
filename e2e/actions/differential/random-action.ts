import type { Action } from '@/lib/model/actions/action';
import type { KubeObject } from '../../cluster/objects';
import { HOLD, uidsOf } from '../operator';
import type { Dice } from './dice';

export const POLICIES = ['Background', 'Foreground', 'Foreground', 'Orphan'] as const;
const TYPES = [
  'delete',
  'delete',
  'delete',
  'delete',
  'remove-finalizer',
  'remove-finalizer',
  'release',
  'unblock',
  'adopt',
] as const;
/** What Kubernetes puts in every namespace, and makes again. */
const FIXTURES = ['default', 'kube-root-ca.crt'];
/** They reach far without an owner reference. */
const FAR_REACHING = [
  'Namespace',
  'CustomResourceDefinition',
  'ValidatingWebhookConfiguration',
  'PersistentVolumeClaim',
];

function deletion(dice: Dice, present: KubeObject[]): Action {
  // The more an object owns, the likelier it is to be picked.
  const named = present.flatMap(({ metadata }) => metadata.ownerReferences ?? []);
  const owners = named.flatMap(({ uid }) => present.find(({ metadata }) => metadata.uid === uid) ?? []);
  const far = present.filter(({ kind }) => FAR_REACHING.includes(kind));
  const target = dice.pick([...present, ...owners, ...owners, ...far, ...far, ...far]);
  const targets = dice.percent(10) ? new Set([target, dice.pick(present)]) : [target];
  return { type: 'delete', uids: uidsOf(...targets), propagation: dice.pick(POLICIES) };
}

/** The adoption that the page would recommend for a Job that has lost its CronJob. */
function homecoming(present: KubeObject[]): Action | undefined {
  const job = present.find(({ kind, metadata }) => kind === 'Job' && !metadata.ownerReferences);
  const owner = present.find(({ kind }) => kind === 'CronJob');
  const flags = { controller: true, blockOwnerDeletion: true };
  return job && owner && { type: 'adopt', uids: uidsOf(job), ownerUid: owner.metadata.uid, ...flags };
}

/** Nothing if the type that was thrown has no object to act on. */
export function throwAction(dice: Dice, objects: KubeObject[]): Action | undefined {
  const present = objects.filter(({ metadata }) => !FIXTURES.includes(metadata.name));
  const type = dice.pick(TYPES);
  if (present.length === 0) return undefined;
  if (homecoming(present) && dice.percent(30)) return homecoming(present);
  if (type === 'delete') return deletion(dice, present);
  if (type === 'remove-finalizer') {
    const held = present.filter(
      ({ metadata }) => metadata.deletionTimestamp && metadata.finalizers?.includes(HOLD),
    );
    if (held.length === 0) return undefined;
    return { type, uids: dice.percent(25) ? uidsOf(...held) : uidsOf(dice.pick(held)), finalizer: HOLD };
  }
  const target = dice.pick(present);
  const { ownerReferences = [] } = target.metadata;
  const existing = ownerReferences.length > 0 ? dice.pick(ownerReferences).uid : undefined;
  if (type !== 'adopt') return existing ? { type, uids: uidsOf(target), ownerUid: existing } : undefined;
  const flags = { controller: dice.percent(30), blockOwnerDeletion: dice.percent(50) };
  const replaces = dice.percent(30) ? existing : undefined;
  return { type, uids: uidsOf(target), ownerUid: dice.pick(present).metadata.uid, ...flags, replaces };
}
