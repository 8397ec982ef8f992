import { JOB_OUTCOMES, type PodFacts, type WorkloadFacts } from '@/lib/model/objects/facts';
import { count, fields, isJson, items, type Json, text, texts, time } from '@/lib/kube/connect/json';
import { shared } from './pool';
import { conditionNamed, conditionsOf, selectorOf, word, words } from './parts';
import { usesIn } from './pod-uses';

/** Reasons for waiting that every container passes through on its way up. */
const STARTING = ['ContainerCreating', 'PodInitializing'];

function serviceAccountOf(podSpec: Json): string {
  return word(podSpec.serviceAccountName) ?? word(podSpec.serviceAccount) ?? 'default';
}

function troubleIn({ state }: Json): string | undefined {
  const waiting = word(fields(state, 'waiting').reason);
  if (waiting && !STARTING.includes(waiting)) return waiting;
  const ended = fields(state, 'terminated');
  return count(ended.exitCode) ? (word(ended.reason) ?? 'Error') : undefined;
}

function troubleOf(pod: Json): Pick<PodFacts, 'trouble' | 'troubled'> {
  const scheduled = conditionNamed(pod, 'PodScheduled');
  if (scheduled?.status === 'False') return { trouble: scheduled.reason ?? 'Unschedulable' };
  const status = fields(pod.status);
  const first = [...items(status.initContainerStatuses), ...items(status.containerStatuses)].find(troubleIn);
  if (!first) return { trouble: status.phase === 'Failed' ? (word(status.reason) ?? 'Failed') : undefined };
  return {
    trouble: troubleIn(first),
    troubled: { container: word(first.name) ?? '', restarts: count(first.restartCount) ?? 0 },
  };
}

function stallOf(object: Json): string | undefined {
  const stall = conditionsOf(object).find(
    ({ type, status }) =>
      (type === 'ReplicaFailure' && status === 'True') || (type === 'Progressing' && status === 'False'),
  );
  return stall && (stall.reason ?? stall.type);
}

function pinnedNodeOf(podSpec: Json): string | undefined {
  const required = fields(podSpec.affinity, 'nodeAffinity', 'requiredDuringSchedulingIgnoredDuringExecution');
  return items(required.nodeSelectorTerms)
    .flatMap(({ matchFields }) => items(matchFields))
    .flatMap(({ key, operator, values }) =>
      key === 'metadata.name' && operator === 'In' ? words(values) : [],
    )[0];
}

/** A field manager is by default the name of the binary. Of the arguments only a leading path is read. */
function programsOf(podSpec: Json): string[] {
  const names = items(podSpec.containers).flatMap(({ name, image, command, args }) => {
    const binary =
      texts(command)[0] ??
      texts(args)
        .slice(0, 1)
        .find((first) => first.startsWith('/'));
    return [
      text(name),
      text(image)?.split('@')[0]?.split('/').at(-1)?.split(':')[0],
      /^(?:\S*\/)?([\w.-]+)$/.exec(binary ?? '')?.[1],
    ];
  });
  return [...new Set(names)].flatMap((name) => (name ? shared(name) : []));
}

export function podFacts(pod: Json): PodFacts {
  const spec = fields(pod.spec);
  const volumes = items(spec.volumes);
  const ephemeralClaims = volumes
    .filter((volume) => isJson(volume.ephemeral))
    .map((volume) => `${text(fields(pod.metadata).name) ?? ''}-${text(volume.name) ?? ''}`);
  const claims = volumes.flatMap((volume) => text(fields(volume.persistentVolumeClaim).claimName) ?? []);
  return {
    type: 'pod',
    nodeName: word(spec.nodeName),
    pinnedTo: pinnedNodeOf(spec),
    gracePeriodSeconds: count(spec.terminationGracePeriodSeconds),
    serviceAccount: serviceAccountOf(spec),
    programs: programsOf(spec),
    phase: word(fields(pod.status).phase),
    ready: conditionNamed(pod, 'Ready')?.status === 'True',
    ...troubleOf(pod),
    uses: usesIn(spec),
    claims: [...claims, ...ephemeralClaims],
    ephemeralClaims,
  };
}

function workload(spec: Json, replicas: number, readyReplicas: unknown): WorkloadFacts {
  const podSpec = fields(spec.template, 'spec');
  return {
    type: 'workload',
    selector: selectorOf(spec.selector),
    replicas,
    readyReplicas: count(readyReplicas) ?? 0,
    serviceAccount: serviceAccountOf(podSpec),
    programs: programsOf(podSpec),
    uses: usesIn(podSpec),
  };
}

export function replicatedFacts(object: Json): WorkloadFacts {
  const spec = fields(object.spec);
  return {
    ...workload(spec, count(spec.replicas) ?? 1, fields(object.status).readyReplicas),
    stalled: stallOf(object),
  };
}

export function replicationControllerFacts(object: Json): WorkloadFacts {
  return { ...replicatedFacts(object), selector: selectorOf({ matchLabels: fields(object.spec).selector }) };
}

export function deploymentFacts(object: Json): WorkloadFacts {
  return {
    ...replicatedFacts(object),
    revisionHistoryLimit: count(fields(object.spec).revisionHistoryLimit),
  };
}

export function statefulSetFacts(object: Json): WorkloadFacts {
  const spec = fields(object.spec);
  const { whenDeleted, whenScaled } = fields(spec.persistentVolumeClaimRetentionPolicy);
  const templates = items(spec.volumeClaimTemplates).flatMap(
    ({ metadata }) => word(fields(metadata).name) ?? [],
  );
  const facts = deploymentFacts(object);
  const strategy = fields(spec.updateStrategy);
  return {
    ...facts,
    claimTemplates: templates.length > 0 ? templates : undefined,
    ownedClaimTemplates: whenDeleted === 'Delete' ? templates : undefined,
    scaledClaimTemplates: whenScaled === 'Delete' ? templates : undefined,
    firstOrdinal: count(fields(spec.ordinals).start),
    revision: text(fields(object.status).updateRevision),
    partition:
      strategy.type === 'OnDelete' ? facts.replicas : count(fields(strategy.rollingUpdate).partition),
  };
}

export function daemonSetFacts(object: Json): WorkloadFacts {
  const [spec, status] = [fields(object.spec), fields(object.status)];
  return {
    ...workload(spec, count(status.desiredNumberScheduled) ?? 0, status.numberReady),
    revisionHistoryLimit: count(spec.revisionHistoryLimit),
  };
}

const PENDING = { Complete: 'SuccessCriteriaMet', Failed: 'FailureTarget' };

export function jobFacts(object: Json): WorkloadFacts {
  const [spec, status] = [fields(object.spec), fields(object.status)];
  const holds = (type: string): boolean => conditionNamed(object, type)?.status === 'True';
  const outcome = JOB_OUTCOMES.find(holds);
  const replicas = outcome || spec.suspend === true ? 0 : (count(spec.parallelism) ?? 1);
  const mayFailAtOnce = (spec.podFailurePolicy ?? spec.backoffLimitPerIndex) !== undefined;
  return {
    ...workload(spec, replicas, status.ready),
    managedBy: word(spec.managedBy),
    outcome,
    pendingOutcome: outcome ? undefined : JOB_OUTCOMES.find((type) => holds(PENDING[type])),
    startedAt: time(status.startTime),
    ttlSecondsAfterFinished: count(spec.ttlSecondsAfterFinished),
    retriesLeft: mayFailAtOnce ? 0 : (count(spec.backoffLimit) ?? 6) - (count(status.failed) ?? 0),
  };
}

/** It wants one run unless it is suspended, and is ready while a run is active. */
export function cronJobFacts(object: Json): WorkloadFacts {
  const spec = fields(object.spec);
  const active = items(fields(object.status).active).length;
  return {
    ...workload(fields(spec.jobTemplate, 'spec'), spec.suspend === true ? 0 : 1, active),
    jobHistoryLimits: {
      Complete: count(spec.successfulJobsHistoryLimit) ?? 3,
      Failed: count(spec.failedJobsHistoryLimit) ?? 1,
    },
  };
}
