import { expect, test } from 'vitest';
import { recordOf, referenceTo, settled } from '@/lib/diagnosis/testing/world';
import type { ObjectRecord } from '@/lib/model/objects/record';
import { type Usages, usesOf, usersOf } from './uses';

const told = ({ found }: Usages) => found.map(({ record, relation }) => `${record.uid} ${relation}`);
const under = (kind: string, name: string) => ({
  ownerReferences: [referenceTo(kind, name, { controller: true })],
});
const secret = recordOf('Secret', 'creds');
const mounting = { volumes: [{ name: 'creds', secret: { secretName: 'creds' } }] };
const template = { spec: { template: { spec: mounting } } };
const usersIn = (used: ObjectRecord, ...others: ObjectRecord[]) =>
  usersOf(settled(used, ...others).diagnosis.context, used);

test.each([
  ['mounts', mounting],
  ['mounts', { volumes: [{ projected: { sources: [{ secret: { name: 'creds' } }] } }] }],
  ['mounts', { volumes: [{ csi: { nodePublishSecretRef: { name: 'creds' } } }] }],
  ['reads', { initContainers: [{ envFrom: [{ secretRef: { name: 'creds' } }] }] }],
  ['reads', { containers: [{ env: [{ valueFrom: { secretKeyRef: { name: 'creds' } } }] }] }],
  ['pulls with', { imagePullSecrets: [{ name: 'creds' }] }],
])('a Pod %s a Secret, and not the ConfigMap of that name', (relation, spec) => {
  const [pod, namesake] = [recordOf('Pod', 'a', {}, { spec }), recordOf('ConfigMap', 'creds')];
  const { context, graph } = settled(secret, namesake, pod).diagnosis;
  expect(told(usersOf(context, secret))).toEqual([`Pod/a ${relation}`]);
  expect(told(usesOf(graph, pod, undefined))).toEqual([`Secret/creds ${relation}`]);
  expect(usersOf(context, namesake)).toEqual({ found: [], isComplete: true });
});

test('a workload is a user only while none of its Pods is, and an old revision never', () => {
  const owners = [
    recordOf('Deployment', 'web', {}, template),
    recordOf('ReplicaSet', 'web-1', under('Deployment', 'web'), template),
  ];
  const pod = recordOf('Pod', 'a', under('ReplicaSet', 'web-1'), { spec: mounting });
  expect(told(usersIn(secret, ...owners))).toEqual(['Deployment/web mounts']);
  expect(told(usersIn(secret, ...owners, pod))).toEqual(['Pod/a mounts']);
  expect(told(usersIn(secret, recordOf('Deployment', 'web', {}, { spec: {} }), owners[1]!))).toEqual([]);
});

test('Pods that were not read are asked for, and until they come no use is ruled out', () => {
  const { diagnosis, store } = settled(secret, recordOf('Pod', 'a'));
  expect(usersOf(diagnosis.context, secret)).toEqual({ found: [], isComplete: false });
  const want = { type: 'facts', groupKind: 'Pod', namespace: 'shop' } as const;
  expect(diagnosis.wants()).toEqual([want]);
  store.setFacts(want, new Map([['Pod/a', recordOf('Pod', 'a', {}, { spec: mounting }).facts!]]));
  expect(usersOf(diagnosis.context, secret)).toMatchObject({ found: [{}], isComplete: true });
});

test('a Service uses the Pods that it selects, and without a selector none', () => {
  const pod = recordOf('Pod', 'a', { labels: { app: 'web' } });
  const services = [{ selector: { app: 'web' } }, { selector: { app: 'db' } }, {}].map((spec, index) =>
    recordOf('Service', String(index), {}, { spec }),
  );
  expect(told(usersIn(pod, ...services))).toEqual(['Service/0 selects']);
});

test('the relations that a guard waits on count too', () => {
  const gateway = recordOf('Gateway', 'edge', {}, { spec: { gatewayClassName: 'public' } });
  expect(told(usersIn(recordOf('GatewayClass', 'public'), gateway))).toEqual(['Gateway/edge uses']);
  expect(told(usersIn(recordOf('Node', 'public'), gateway))).toEqual([]);
});
