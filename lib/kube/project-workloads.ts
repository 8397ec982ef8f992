import type { PodFacts, WorkloadFacts } from '@/lib/model/facts';
import { count, fields, isJson, items, type Json, text } from './json';
import { shared } from './pool';
import { conditionNamed, selectorOf, word } from './project-parts';

/** Reasons for waiting that every container passes through on its way up. */
const STARTING = ['ContainerCreating', 'PodInitializing'];

function serviceAccountOf(podSpec: Json): string {
  return word(podSpec.serviceAccountName) ?? word(podSpec.serviceAccount) ?? 'default';
}

function troubleOf(pod: Json): string | undefined {
  const scheduled = conditionNamed(pod, 'PodScheduled');
  if (scheduled?.status === 'False') return scheduled.reason ?? 'Unschedulable';
  const status = fields(pod.status);
  for (const container of [...items(status.initContainerStatuses), ...items(status.containerStatuses)]) {
    const waiting = word(fields(container.state, 'waiting').reason);
    if (waiting && !STARTING.includes(waiting)) return waiting;
    const ended = fields(container.state, 'terminated');
    if (count(ended.exitCode)) return word(ended.reason) ?? 'Error';
  }
  return status.phase === 'Failed' ? (word(status.reason) ?? 'Failed') : undefined;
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
    serviceAccount: serviceAccountOf(spec),
    phase: word(fields(pod.status).phase),
    ready: conditionNamed(pod, 'Ready')?.status === 'True',
    trouble: troubleOf(pod),
    claims: [...claims, ...ephemeralClaims],
    ephemeralClaims,
  };
}

function programsOf(podSpec: Json): string[] {
  const names = items(podSpec.containers).flatMap(({ name, image }) => [
    text(name) ?? '',
    text(image)?.split('@')[0]?.split('/').at(-1)?.split(':')[0] ?? '',
  ]);
  return [...new Set(names)].filter(Boolean).map(shared);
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
  };
}

export function replicatedFacts(object: Json): WorkloadFacts {
  const spec = fields(object.spec);
  return workload(spec, count(spec.replicas) ?? 1, fields(object.status).readyReplicas);
}

export function replicationControllerFacts(object: Json): WorkloadFacts {
  return { ...replicatedFacts(object), selector: selectorOf({ matchLabels: fields(object.spec).selector }) };
}

export function statefulSetFacts(object: Json): WorkloadFacts {
  const spec = fields(object.spec);
  const facts = replicatedFacts(object);
  if (fields(spec.persistentVolumeClaimRetentionPolicy).whenDeleted !== 'Delete') return facts;
  const templates = items(spec.volumeClaimTemplates);
  return {
    ...facts,
    ownedClaimTemplates: templates.flatMap(({ metadata }) => word(fields(metadata).name) ?? []),
  };
}

export function daemonSetFacts(object: Json): WorkloadFacts {
  const status = fields(object.status);
  return workload(fields(object.spec), count(status.desiredNumberScheduled) ?? 0, status.numberReady);
}

export function jobFacts(object: Json): WorkloadFacts {
  const spec = fields(object.spec);
  const isFinished = ['Complete', 'Failed'].some((type) => conditionNamed(object, type)?.status === 'True');
  const replicas = isFinished || spec.suspend === true ? 0 : (count(spec.parallelism) ?? 1);
  return { ...workload(spec, replicas, fields(object.status).ready), managedBy: word(spec.managedBy) };
}

/** It wants one run unless it is suspended, and is ready while a run is active. */
export function cronJobFacts(object: Json): WorkloadFacts {
  const spec = fields(object.spec);
  const active = items(fields(object.status).active).length;
  return workload(fields(spec.jobTemplate, 'spec'), spec.suspend === true ? 0 : 1, active);
}
