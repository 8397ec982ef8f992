import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { project } from './project';

const POD = { apiVersion: 'v1', kind: 'Pod' };
const CRON_JOB = { apiVersion: 'batch/v1', kind: 'CronJob' };

function pod(name: string, ip: string) {
  const status = {
    'f:phase': {},
    'f:conditions': { '.': {}, 'k:{"type":"Ready"}': { '.': {}, 'f:status': {}, 'f:type': {} } },
    'f:podIPs': { '.': {}, [`k:{"ip":"${ip}"}`]: { '.': {}, 'f:ip': {} } },
    'f:a': { 'f:b': { 'f:c': { 'f:d': {}, 'f:e': {} } } },
  };
  const metadata = {
    'f:finalizers': { '.': {}, 'v:"example.com/hold"': {} },
    'f:ownerReferences': { '.': {}, 'k:{"uid":"owner-uid"}': {} },
  };
  return {
    metadata: {
      name,
      namespace: 'shop',
      uid: `uid-${name}`,
      labels: { app: 'web' },
      annotations: {
        'kubectl.kubernetes.io/last-applied-configuration': 'secret',
        'example.com/paused': 'true',
      },
      finalizers: ['example.com/hold'],
      ownerReferences: [
        { apiVersion: 'apps/v1', kind: 'ReplicaSet', name: 'web', uid: 'owner-uid', controller: true },
      ],
      managedFields: [
        { manager: 'operator', time: '2026-01-01T00:00:00Z', fieldsV1: { 'f:metadata': metadata } },
        { manager: 'kubelet', subresource: 'status', fieldsV1: { 'f:status': status } },
      ],
    },
  };
}

describe('project', () => {
  it('keeps who wrote each finalizer, owner and status field', () => {
    expect(project(pod('a', '10.0.0.1'), POD).managers).toEqual([
      { name: 'operator', at: Date.UTC(2026, 0), finalizers: ['example.com/hold'], owners: ['owner-uid'] },
      {
        name: 'kubelet',
        subresource: 'status',
        statusFields: ['a.b.c', 'conditions[Ready].status', 'conditions[Ready].type', 'phase', 'podIPs'],
      },
    ]);
  });

  it('reads a field set that came as text like one that came parsed, wherever its spec is', () => {
    const spec = { 'f:a': {}, 'f:spec': { 'f:b': {} } };
    const parts = fc.shuffledSubarray<[string, unknown]>([
      ['f:data', spec],
      ['f:metadata', { 'f:finalizers': { 'v:"example.com/hold"': {} } }],
      ['f:spec', spec],
      ['f:status', { 'f:phase': {}, 'f:spec': { 'f:c': {} } }],
    ]);
    const managersWith = (fieldsV1) =>
      project({ metadata: { name: 'a', uid: 'a', managedFields: [{ manager: 'm', fieldsV1 }] } }, POD)
        .managers;
    const isSame = (entries) => {
      const set = Object.fromEntries(entries);
      expect(managersWith(JSON.stringify(set))).toEqual(managersWith(set));
    };
    fc.assert(fc.property(parts, isSame), { seed: 1, numRuns: 500 });
  });

  it('keeps annotations by allow-list', () => {
    expect(project(pod('a', '10.0.0.1'), POD).annotations).toEqual({ 'example.com/paused': 'true' });
  });

  it('holds once what siblings have in common', () => {
    const [a, b] = [project(pod('a', '10.0.0.1'), POD), project(pod('b', '10.0.0.2'), POD)];
    for (const key of ['labels', 'owners', 'finalizers'] as const) expect(a[key]).toBe(b[key]);
    expect(a.managers[1]!.statusFields).toBe(b.managers[1]!.statusFields);
  });

  it('gives facts only to an object that came whole', () => {
    const spec = {
      volumes: [{ name: 'tmp', ephemeral: {} }, { persistentVolumeClaim: { claimName: 'data' } }],
    };
    const status = { conditions: [{ type: 'PodScheduled', status: 'False', reason: 'Unschedulable' }] };
    expect(project(pod('a', ''), POD).facts).toBeUndefined();
    expect(project({ ...pod('a', ''), spec, status }, POD).facts).toMatchObject({
      claims: ['data', 'a-tmp'],
      ephemeralClaims: ['a-tmp'],
      trouble: 'Unschedulable',
    });
    const role = { apiVersion: 'rbac.authorization.k8s.io/v1', kind: 'Role' };
    expect(project({ metadata: {} }, role).facts).toEqual({ type: 'role', rules: [] });
    expect(project({ kind: 'PartialObjectMetadata', metadata: {} }, role).facts).toBeUndefined();
  });

  it("names a workload's programs without registry, tag or digest", () => {
    const containers = [{ name: 'manager', image: 'registry.invalid:5000/org/db-operator:1.2@sha256:00' }];
    const spec = { jobTemplate: { spec: { template: { spec: { containers, serviceAccountName: 'db' } } } } };
    expect(project({ spec }, CRON_JOB).facts).toMatchObject({
      programs: ['manager', 'db-operator'],
      serviceAccount: 'db',
    });
  });

  it('takes any JSON without throwing', async () => {
    const keys = [
      'metadata',
      'spec',
      'status',
      'managedFields',
      'fieldsV1',
      'f:status',
      'ownerReferences',
      'labels',
    ];
    const { odd } = fc.letrec((tie) => ({
      odd: fc.oneof(
        { maxDepth: 5 },
        fc.jsonValue({ maxDepth: 1 }),
        fc.array(tie('odd'), { maxLength: 2 }),
        fc.dictionary(fc.constantFrom(...keys, 'conditions', 'volumes', 'rules', 'selector'), tie('odd')),
      ),
    }));
    const types = [POD, CRON_JOB, { apiVersion: 'v1', kind: 'constructor' }];
    await fc.assert(
      fc.property(odd, fc.constantFrom(...types), (raw, type) => typeof project(raw, type).uid === 'string'),
      { seed: 1, numRuns: 300 },
    );
  });
});
