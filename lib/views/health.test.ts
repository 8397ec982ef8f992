import { expect, test } from 'vitest';
import { EPOCH, iso, recordOf, referenceTo, settled } from '@/lib/diagnosis/testing/world';
import { UNRESTRICTED } from '@/lib/model/access/viewer';
import type { ObjectRecord } from '@/lib/model/objects/record';
import { surveyOf } from './map/forest';
import { standingOf } from './standing';

function standing(record: ObjectRecord, ...others: ObjectRecord[]) {
  return standingOf(surveyOf(settled(record, ...others).diagnosis, UNRESTRICTED), record);
}
const under = (kind: string, name: string) => ({
  ownerReferences: [referenceTo(kind, name, { controller: true })],
});
/** `Ready=False:Reason`. */
const conditions = (...all: string[]) => ({
  conditions: all.map((one) => one.split(/[=:]/)).map(([type, status, reason]) => ({ type, status, reason })),
});
const waiting = (reason: string) => ({
  phase: 'Pending',
  containerStatuses: [{ name: 'app', state: { waiting: { reason } } }],
});

test.each([
  ['Pod', waiting('ContainerCreating'), 'progressing'],
  ['Pod', waiting('ImagePullBackOff'), 'failing'],
  ['Pod', conditions('PodScheduled=False:Unschedulable'), 'failing'],
  ['Pod', conditions('PodScheduled=False:SchedulingGated'), 'progressing'],
  ['Pod', { phase: 'Succeeded' }, 'healthy'],
  ['Deployment', { readyReplicas: 1 }, 'healthy'],
  ['Deployment', {}, 'progressing'],
  ['Deployment', conditions('Progressing=False:ProgressDeadlineExceeded'), 'failing'],
  ['ReplicaSet', conditions('ReplicaFailure=True:FailedCreate'), 'failing'],
  ['Job', conditions('Failed=True'), 'failing'],
  ['Job', conditions('Complete=True'), 'healthy'],
  ['PersistentVolumeClaim', { phase: 'Pending' }, 'progressing'],
  ['PersistentVolumeClaim', { phase: 'Lost' }, 'failing'],
  ['Widget', conditions('Ready=True'), 'healthy'],
  ['Widget', conditions('Available=True', 'Progressing=True'), 'healthy'],
  ['Widget', conditions('Ready=False'), 'failing'],
  ['Widget', conditions('Ready=False:Creating'), 'progressing'],
  ['Widget', conditions('Ready=False', 'Reconciling=True'), 'progressing'],
  ['Widget', conditions('Ready=Unknown'), 'progressing'],
  ['Widget', conditions('Ready=True', 'Degraded=True'), 'failing'],
  ['Widget', conditions('Ready=True', 'Synced=False'), 'failing'],
  ['Widget', { ...conditions('Ready=True'), observedGeneration: 1 }, 'progressing'],
  ['Widget', conditions('Polished=False'), undefined],
  ['Application', { health: { status: 'Degraded' } }, 'failing'],
])('a %s with the status %j is %s', (kind, status, state) => {
  const { health, healthUnknown } = standing(recordOf(kind, 'a', { generation: 2 }, { spec: {}, status }));
  expect([health?.state, healthUnknown]).toEqual([state, undefined]);
});

test('what was not read is not known, and neither is its namespace', () => {
  const managedFields = [{ manager: 'operator', fieldsV1: { 'f:status': { 'f:conditions': {} } } }];
  for (const record of [recordOf('Pod', 'a'), recordOf('Widget', 'a', { managedFields })]) {
    const { diagnosis } = settled(record);
    for (const asked of [record, diagnosis.graph.object('Namespace/shop')!])
      expect(standingOf(surveyOf(diagnosis, UNRESTRICTED), asked)).toMatchObject({
        health: undefined,
        healthUnknown: true,
      });
    expect(diagnosis.wants()).toContainEqual({
      type: 'facts',
      groupKind: record.groupKind,
      namespace: 'shop',
    });
  }
});

test('a custom resource to which no condition was written is not fetched', () => {
  const widget = recordOf('Widget', 'a');
  const { diagnosis } = settled(widget);
  expect(standingOf(surveyOf(diagnosis, UNRESTRICTED), widget).healthUnknown).toBeUndefined();
  expect(diagnosis.wants()).toEqual([]);
});

test('a stale kind is not called healthy', () => {
  const deployment = recordOf('Deployment', 'a', {}, { spec: {}, status: { readyReplicas: 1 } });
  const { diagnosis, store } = settled(deployment);
  store.setCoverage({ groupKind: deployment.groupKind, state: 'stale' });
  expect(standingOf(surveyOf(diagnosis, UNRESTRICTED), deployment).healthUnknown).toBe(true);
});

test('a failure rolls up to an owner that calls itself ready', () => {
  const widget = recordOf('Widget', 'a', {}, { status: conditions('Ready=True') });
  const pod = recordOf('Pod', 'a', under('Widget', 'a'), { status: waiting('CrashLoopBackOff') });
  expect(standing(widget, pod).health).toMatchObject({
    state: 'failing',
    label: '1 failing',
    inherited: true,
  });
});

test('a failed run counts until a later one succeeds', () => {
  const cronJob = recordOf('CronJob', 'report', {}, { spec: {} });
  const run = (hour: number, outcome: string) =>
    recordOf(
      'Job',
      `at-${hour}`,
      { ...under('CronJob', 'report'), creationTimestamp: iso(EPOCH - (24 - hour) * 3_600_000) },
      { status: conditions(`${outcome}=True`) },
    );
  const failed = [
    run(2, 'Failed'),
    recordOf('Pod', 'a', under('Job', 'at-2'), { status: { phase: 'Failed' } }),
  ];
  expect(standing(cronJob, ...failed, run(1, 'Complete')).health?.state).toBe('failing');
  expect(standing(cronJob, ...failed, run(3, 'Complete')).health?.state).toBe('healthy');
});
