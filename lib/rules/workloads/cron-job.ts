// History limits: `cleanupFinishedJobs` in pkg/controller/cronjob.
import { controllerOf } from '@/lib/graph/references';
import { factsOf, JOB_OUTCOMES } from '@/lib/model/objects/facts';
import { CRON_JOB } from '@/lib/model/objects/kinds';
import { controllerUidOf, type ObjectRecord } from '@/lib/model/objects/record';
import { compareText } from '@/lib/model/objects/ref';
import { counted, say } from '@/lib/model/text/sentence';
import type { Reconciler } from '@/lib/rules/rule';

const NOUNS = { Complete: 'successful Job', Failed: 'failed Job' };

function byStart(a: ObjectRecord, b: ObjectRecord): number {
  const startOf = (job: ObjectRecord): number =>
    factsOf(job, 'workload')?.startedAt ?? Number.MAX_SAFE_INTEGER;
  return startOf(a) - startOf(b) || compareText(a.name, b.name);
}

export const cronJob: Reconciler = {
  watch({ context }, { after }) {
    const owner = after && factsOf(after, 'workload')?.outcome && controllerOf(context.graph, after);
    return owner?.groupKind === CRON_JOB ? [owner] : [];
  },

  // Jobs that are terminating count too, and it prunes even while it is suspended.
  reconcile(client, owner) {
    const jobs = client.context.graph
      .dependents(owner.uid)
      .filter((job) => controllerUidOf(job) === owner.uid);
    for (const outcome of JOB_OUTCOMES) {
      const limit = factsOf(owner, 'workload')?.jobHistoryLimits?.[outcome] ?? Infinity;
      const finished = jobs.filter((job) => factsOf(job, 'workload')?.outcome === outcome).sort(byStart);
      for (const job of finished.slice(0, Math.max(finished.length - limit, 0))) {
        const warning = say`${owner} keeps ${counted(limit, NOUNS[outcome])}, so it will delete ${job}. Raise its history limit first.`;
        client.delete(job, { propagation: 'Background', warning });
      }
    }
  },

  backlog: ({ graph }) => graph.ofKind(CRON_JOB),
};
