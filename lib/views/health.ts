// One object's health, from its own status. Where Kubernetes has no word for it, it follows Argo CD and kstatus.
import { factsWith, type Fetch } from '@/lib/graph/fetched';
import type { GraphView } from '@/lib/graph/view';
import { controllerOf } from '@/lib/graph/references';
import type { Health } from '@/lib/model/diagnosis/health';
import {
  type ClaimFacts,
  type Condition,
  CONDITIONS,
  factsOf,
  type PodFacts,
  type StatusFacts,
  type WorkloadFacts,
} from '@/lib/model/objects/facts';
import { CLAIM, CRON_JOB, JOB, NODE, POD, WORKLOADS } from '@/lib/model/objects/kinds';
import { isTerminating, mayReportConditions, type ObjectRecord } from '@/lib/model/objects/record';
import { counted } from '@/lib/model/text/sentence';

/** Nothing for an object that reports no health. */
export type Reading = Health | 'unknown' | undefined;

const WITH_HEALTH = new Set([POD, CLAIM, NODE, ...WORKLOADS]);
const POD_TROUBLES = new Map([
  ['CrashLoopBackOff', 'crash loop'],
  ['ImagePullBackOff', 'no image'],
  ['ErrImagePull', 'no image'],
  ['InvalidImageName', 'no image'],
  ['CreateContainerConfigError', 'bad config'],
  ['OOMKilled', 'out of memory'],
]);
/** Reasons for which a condition is false only for the time being. */
const UNDER_WAY = /^(Creating|Pending|Progressing|Provisioning|Reconciling|Initializing|InProgress|Waiting)/;

function health(state: Health['state'], label: string, summary: string): Health {
  return { state, label, summary };
}

function podHealth({ phase, ready, trouble, troubled }: PodFacts): Reading {
  if (phase === 'Succeeded') return health('healthy', 'completed', 'It ran to its end.');
  if (trouble === 'SchedulingGated')
    return health('progressing', 'gated', 'A scheduling gate holds it back.');
  if (trouble) {
    const label = POD_TROUBLES.get(trouble) ?? trouble.toLowerCase();
    if (!troubled) return health('failing', label, `It does not run: ${trouble}.`);
    const { container, restarts } = troubled;
    const what = restarts > 0 ? `has restarted ${counted(restarts, 'time')}` : 'does not run';
    return health('failing', label, `Container ${container} ${what}: ${trouble}.`);
  }
  if (phase === 'Unknown') return 'unknown';
  if (ready) return health('healthy', 'ready', 'It is running and ready.');
  return phase === 'Running'
    ? health('progressing', 'not ready', 'It is running, but not ready.')
    : health('progressing', 'pending', 'It has not started yet.');
}

function workloadHealth({ groupKind }: ObjectRecord, facts: WorkloadFacts): Health {
  const { replicas, readyReplicas, outcome, stalled } = facts;
  if (outcome === 'Complete') return health('healthy', 'complete', 'It has completed.');
  if (outcome === 'Failed') return health('failing', 'failed', 'It has failed.');
  if (groupKind === JOB || groupKind === CRON_JOB) {
    if (replicas === 0) return health('healthy', 'suspended', 'It is suspended.');
    return groupKind === JOB
      ? health('progressing', 'running', 'It has not finished yet.')
      : health('healthy', 'scheduled', 'It runs on its schedule.');
  }
  const label = `${readyReplicas}/${replicas}`;
  const summary =
    replicas === 0
      ? 'It wants no Pods.'
      : `${readyReplicas} of ${counted(replicas, 'Pod')} ${readyReplicas === 1 ? 'is' : 'are'} ready.`;
  if (stalled) return health('failing', label, `${summary} It gets no further: ${stalled}.`);
  return health(readyReplicas < replicas ? 'progressing' : 'healthy', label, summary);
}

function claimHealth({ phase }: ClaimFacts): Reading {
  if (phase === 'Bound') return health('healthy', 'bound', 'It is bound to a volume.');
  if (phase === 'Lost') return health('failing', 'lost', 'Its volume is gone.');
  return phase ? health('progressing', 'pending', 'It has no volume yet.') : 'unknown';
}

function byCondition(state: Health['state'], label: string, condition: Condition): Health {
  const { type, status, reason, message } = condition;
  const why = [reason, message].filter(Boolean).join(': ');
  return health(state, label, `${type} is ${status}.${why && ` ${why}`}`);
}

function statusHealth({ conditions, isBehind }: StatusFacts): Reading {
  const find = (types: string[], status: string): Condition | undefined =>
    types.flatMap((type) => conditions.filter((one) => one.type === type && one.status === status))[0];
  const [bad, busy] = [find(CONDITIONS.bad, 'True'), find(CONDITIONS.busy, 'True')];
  const [met, unmet, open] = ['True', 'False', 'Unknown'].map((status) => find(CONDITIONS.good, status));
  if (isBehind)
    return health('progressing', 'updating', 'Its controller has not yet seen its latest change.');
  if (bad) return byCondition('failing', bad.type, bad);
  if (unmet) {
    const isUnderWay = busy !== undefined || UNDER_WAY.test(unmet.reason ?? '');
    return byCondition(isUnderWay ? 'progressing' : 'failing', `not ${unmet.type}`, unmet);
  }
  if (open) return byCondition('progressing', `not yet ${open.type}`, open);
  // Operators that copy a Deployment's conditions leave `Progressing` true for good.
  if (busy && !(met && busy.type === 'Progressing')) return byCondition('progressing', busy.type, busy);
  return met && byCondition('healthy', met.type, met);
}

function readingOf(record: ObjectRecord, fetch: Fetch | undefined): Reading {
  const { groupKind, namespace = '' } = record;
  const isCustom = record.facts?.type === 'status' || mayReportConditions(record);
  if (!isCustom && !WITH_HEALTH.has(groupKind)) return undefined;
  const facts = isCustom || groupKind === POD ? factsWith(record, fetch) : record.facts;
  switch (facts?.type) {
    case 'pod':
      return podHealth(facts);
    case 'workload':
      return workloadHealth(record, facts);
    case 'claim':
      return claimHealth(facts);
    case 'status':
      return statusHealth(facts);
    case 'node':
      return facts.ready === 'True'
        ? health('healthy', 'Ready', 'It is ready.')
        : health('failing', 'not Ready', 'Its kubelet does not report it ready.');
    default:
      return isCustom && fetch?.(groupKind, namespace) ? undefined : 'unknown';
  }
}

/** Kubernetes keeps a failed Pod or Job for its logs, long after another has done its work. */
function isSuperseded(graph: GraphView, record: ObjectRecord, fetch: Fetch | undefined): boolean {
  const owner = controllerOf(graph, record);
  const facts = factsOf(owner, 'workload');
  if (!owner || !facts) return false;
  if (record.groupKind === JOB) {
    return graph
      .dependents(owner.uid)
      .some((run) => run.createdAt > record.createdAt && factsOf(run, 'workload')?.outcome === 'Complete');
  }
  if (record.groupKind !== POD || factsOf({ facts: factsWith(record, fetch) }, 'pod')?.phase !== 'Failed')
    return false;
  return owner.groupKind === JOB
    ? facts.outcome === 'Complete' || isSuperseded(graph, owner, fetch)
    : facts.readyReplicas >= facts.replicas;
}

/** Without `fetch`, that of Pods and most custom resources is known only in a dump. */
export function healthOf(graph: GraphView, record: ObjectRecord, fetch: Fetch | undefined): Reading {
  const reading = readingOf(record, fetch);
  if (typeof reading !== 'object') return reading;
  if (graph.coverage(record.groupKind, record.namespace)?.state === 'stale') return 'unknown';
  if (reading.state !== 'failing') return reading;
  // A container that is told to stop often exits with an error.
  const isStopping = record.groupKind === POD && isTerminating(record);
  return isStopping || isSuperseded(graph, record, fetch) ? { ...reading, past: true } : reading;
}
