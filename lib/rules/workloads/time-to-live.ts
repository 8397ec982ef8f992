// A finished Job is deleted when its time is up: `processJob` in pkg/controller/ttlafterfinished.
import { factsOf } from '@/lib/model/objects/facts';
import { JOB } from '@/lib/model/objects/kinds';
import { isTerminating, type ObjectRecord } from '@/lib/model/objects/record';
import { counted, say } from '@/lib/model/text/sentence';
import type { Reconciler } from '@/lib/rules/rule';

function timeToLiveOf(record: ObjectRecord | undefined): number | undefined {
  return factsOf(record, 'workload')?.ttlSecondsAfterFinished;
}

export const timeToLive: Reconciler = {
  // Such a Job goes whatever the action. It is forecast where the action ends it, or leaves it as all that keeps an object.
  watch({ context, before }, event) {
    const { after } = event;
    if (!after || isTerminating(after)) return [];
    if (after.facts !== event.before.facts) return factsOf(after, 'workload')?.outcome ? [after] : [];
    if (after.owners === event.before.owners) return [];
    const owners = after.owners.map(({ uid }) => context.graph.object(uid));
    const uidsOf = (record: ObjectRecord | undefined): string | undefined =>
      record?.owners.map(({ uid }) => uid).join();
    const isNews = uidsOf(after) !== uidsOf(before.graph.object(after.uid));
    return isNews && owners.every((owner) => timeToLiveOf(owner) !== undefined) ? owners : [];
  },

  // It may be seconds away or days.
  reconcile(client, job) {
    const seconds = timeToLiveOf(job);
    if (seconds === undefined || isTerminating(job) || !client.maybe()) return;
    const warning = say`${job} is deleted ${counted(seconds, 'second')} after it finishes, with all that it owns.`;
    client.delete(job, { propagation: 'Foreground', warning });
  },

  backlog: ({ graph }) => graph.ofKind(JOB).filter((job) => factsOf(job, 'workload')?.outcome),
};
