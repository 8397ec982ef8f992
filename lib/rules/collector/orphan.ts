// The collector takes its reference off every dependent first: `orphanDependents` in pkg/controller/garbagecollector.
import { ORPHAN } from '@/lib/model/objects/finalizers';
import { counted, listed, say } from '@/lib/model/text/sentence';
import { admissionOf } from '@/lib/rules/requests/admission';
import type { Guard } from '@/lib/rules/rule';
import { onCause } from '@/lib/rules/wait';
import { awaitCollector, lastStep } from './progress';

export const orphan: Guard = {
  handles: (_, finalizer) => finalizer === ORPHAN,

  awaitedKinds: [],

  awaited: ({ graph }, owner) => graph.dependents(owner.uid),

  // Each dependent is patched by itself, so each can race with the loss of another owner.
  work(client, owner, dependents) {
    for (const dependent of dependents) {
      client.later(dependent, (current) => {
        const kept = current.owners.filter(({ uid }) => uid !== owner.uid);
        if (kept.length < current.owners.length) client.setOwners(current, kept);
      });
    }
  },

  explain(context, owner, dependents, finalizer) {
    if (dependents.length === 0) return lastStep(context, owner, finalizer);
    const admissions = dependents.map((dependent) =>
      admissionOf(context, dependent, 'UPDATE', owner.deletedAt),
    );
    const refusals = admissions.flatMap((admission) => admission.refusals);
    if (refusals.length > 0) return refusals.map(onCause);
    const symptom = say`${owner} has yet to release ${counted(dependents.length, 'dependent')}`;
    const doubts = admissions.find((admission) => admission.doubts.length > 0)?.doubts ?? [];
    return [awaitCollector(context, owner, { ownerUid: owner.uid, symptom, doubts })];
  },

  ifForced: (dependents) =>
    say`Without it the garbage collector would delete ${listed(dependents)}, which it is there to keep. Drop those references first.`,
};
