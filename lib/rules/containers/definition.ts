// Deleting a CRD's instances: `deleteInstances` in k8s.io/apiextensions-apiserver/pkg/controller/finalizer.
import { apiServiceNameOf } from '@/lib/model/objects/dry-run';
import { definedKindOf, factsOf } from '@/lib/model/objects/facts';
import { CRD_CLEANUP } from '@/lib/model/objects/finalizers';
import { API_SERVICE, CRD } from '@/lib/model/objects/kinds';
import { isRegistration, isTerminating, type ObjectRecord } from '@/lib/model/objects/record';
import { say } from '@/lib/model/text/sentence';
import { isQuiet } from '@/lib/rules/collector/progress';
import { isGone } from '@/lib/rules/events';
import { deadConversion, kindsFailingConversion } from '@/lib/rules/requests/conversion';
import type { Guard, Reconciler } from '@/lib/rules/rule';
import { inProgress, onCause, onObject, unseen } from '@/lib/rules/wait';
import type { Context } from '@/lib/graph/context';
import type { Cause } from '@/lib/model/diagnosis/finding';

/** It reads instances in the storage version, so only those that are stored in an older one need converting. */
function doubtfulConversion(context: Context, crd: ObjectRecord): Cause[] {
  return factsOf(crd, 'crd')?.storedVersions?.length === 1 ? [] : deadConversion(context, definedKindOf(crd));
}

export const instances: Guard = {
  handles: ({ groupKind }, finalizer) => finalizer === CRD_CLEANUP && groupKind === CRD,
  awaitedKinds: [],
  subresource: 'status',

  // No owner reference links a CRD to its instances.
  awaited: ({ graph }, crd) => graph.ofKind(definedKindOf(crd)),

  obstacles(context, crd) {
    const report = factsOf(crd, 'crd')?.conditions.find(({ type }) => type === 'Terminating')?.message ?? '';
    return kindsFailingConversion(report).length > 0 ? deadConversion(context, definedKindOf(crd), true) : [];
  },

  work(client, crd, awaited) {
    const { context } = client;
    if (!context.graph.kind(definedKindOf(crd)))
      client.assume(
        say`${crd} serves no version, so its instances cannot be listed. Any that are stored go with it, and so does what they own.`,
      );
    if (instances.obstacles?.(context, crd).length) return;
    if (doubtfulConversion(context, crd).length > 0 && !client.maybe()) return;
    for (const instance of awaited)
      client.later(instance, (current) => client.delete(current, { skipsAdmission: true }));
  },

  explain(context, crd, awaited) {
    const waits = [
      ...doubtfulConversion(context, crd).map(onCause),
      ...awaited.filter(isTerminating).map(onObject),
    ];
    if (waits.length > 0) return waits;
    const isSeen = context.graph.isLive(definedKindOf(crd));
    if (!isQuiet(context, crd.uid) && (isSeen || !context.isUndated))
      return [inProgress(crd, say`${crd} is having its instances deleted.`)];
    return isSeen ? [] : [unseen(context, crd, [definedKindOf(crd)])];
  },
};

function registrationsOf({ graph }: Context, crd: ObjectRecord): string[] {
  return graph.kind(definedKindOf(crd))?.apiVersions.map(apiServiceNameOf) ?? [];
}

/** The API server registers a version for as long as a CRD serves it: `handleVersionUpdate` in `crdregistration`. */
export const registration: Reconciler = {
  watch: ({ context }, event) =>
    isGone(event, CRD)
      ? registrationsOf(context, event.before).map((name) =>
          context.graph.named(API_SERVICE, undefined, name),
        )
      : [],

  reconcile(client, apiService) {
    const { context } = client;
    const isServed = context.graph
      .ofKind(CRD)
      .some((crd) => registrationsOf(context, crd).includes(apiService.name));
    if (!isServed && isRegistration(apiService)) client.delete(apiService);
  },
};
