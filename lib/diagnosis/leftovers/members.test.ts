import { describe, expect, test } from 'vitest';
import { entryOf } from '@/lib/diagnosis/testing/footprints';
import { causeOn, foundBy } from '@/lib/diagnosis/testing/leftovers';
import { EPOCH, heldBy, recordOf, referenceTo, settled, STUCK_AFTER } from '@/lib/diagnosis/testing/world';
import type { ObjectRecord } from '@/lib/model/objects/record';

const helm = (more: object = {}, namespace = 'shop') => ({
  'meta.helm.sh/release-name': 'web',
  'meta.helm.sh/release-namespace': namespace,
  ...more,
});
const revision = (name: string, labels: object = {}, namespace = 'shop', kind = 'Secret') =>
  recordOf(kind, `sh.helm.release.v1.${name}.${JSON.stringify(labels)}`, {
    namespace,
    labels: { owner: 'helm', name, version: '1', status: 'deployed', ...labels },
  });
const flags = (metadata: object) => recordOf('ConfigMap', 'flags', metadata);
const member = flags({ annotations: helm() });
const another = revision('db');
const namespace = (name: string) => recordOf('Namespace', name);
const FOUND = [['ConfigMap/flags']];

describe('a Helm release', () => {
  test('that is gone leaves one finding for all its members, each with evidence and a fix', () => {
    const state = settled(another, member, recordOf('ClusterRole', 'web', { annotations: helm() }));
    expect(
      state.diagnosis.findings().map(({ finding }) => [finding.severity, finding.title.summary]),
    ).toEqual([['info', '2 objects of Helm release web']]);
    const { evidence, fixes } = causeOn(state, member.uid);
    expect(evidence![1]!.summary).toMatch(/No Secret or ConfigMap holds a revision/);
    expect(fixes.map(({ action }) => action)).toEqual([
      { type: 'delete', uids: [member.uid], propagation: 'Background' },
    ]);
  });

  test.each<[string, ObjectRecord[]]>([
    [
      'was uninstalled with its history kept',
      [member, revision('web', { version: '9' }), revision('web', { version: '10', status: 'uninstalled' })],
    ],
    ['went with its namespace', [flags({ annotations: helm({}, 'gone') })]],
    [
      'has a namesake with members of its own',
      [
        member,
        namespace('b'),
        revision('web', {}, 'b'),
        recordOf('Secret', 'b', { namespace: 'b', annotations: helm({}, 'b') }),
      ],
    ],
  ])('is gone if it %s', (_, records) => expect(foundBy(settled(...records))).toEqual(FOUND));

  const byHelm = entryOf('helm', { at: EPOCH - 9000 });
  test.each<[string, ObjectRecord[]]>([
    ['it is deployed', [member, revision('web')]],
    ['it failed', [member, revision('web', { status: 'failed' })]],
    [
      'it was installed again',
      [member, revision('web', { status: 'uninstalled' }), revision('web', { version: '2' })],
    ],
    ['it is stored in a ConfigMap', [another, member, revision('web', {}, 'shop', 'ConfigMap')]],
    ['it is stored in another namespace', [another, member, namespace('flux'), revision('web', {}, 'flux')]],
    ['no release is stored here, as with SQL storage', [member]],
    [
      'the member was to be kept',
      [another, flags({ annotations: helm({ 'helm.sh/resource-policy': 'keep' }) })],
    ],
    ['the member is a hook', [another, flags({ annotations: helm({ 'helm.sh/hook': 'pre-install' }) })]],
    [
      'the member has only the common label',
      [another, flags({ labels: { 'app.kubernetes.io/managed-by': 'Helm' } })],
    ],
    ['the member is being deleted', [another, flags({ annotations: helm(), ...heldBy('a.test/b') })]],
    ['the member is a namespace', [another, recordOf('Namespace', 'b', { annotations: helm() })]],
    [
      'the member has an owner',
      [
        another,
        recordOf('Widget', 'w'),
        flags({ annotations: helm(), ownerReferences: [referenceTo('Widget', 'w')] }),
      ],
    ],
    [
      'the member is a copy',
      [another, flags({ annotations: helm({}, 'gone'), managedFields: [entryOf('reflector', {})] })],
    ],
    [
      'kubectl has applied the member since',
      [
        another,
        flags({
          annotations: helm(),
          managedFields: [byHelm, entryOf('kubectl-client-side-apply', { at: EPOCH })],
        }),
      ],
    ],
    [
      'Argo CD has taken the member over',
      [another, flags({ annotations: helm(), managedFields: [entryOf('argocd-controller', {})] })],
    ],
    [
      'a tool that may be elsewhere marks the member too',
      [
        another,
        flags({ annotations: helm({ 'argocd.argoproj.io/tracking-id': 'web:/ConfigMap:shop/flags' }) }),
      ],
    ],
  ])('leaves nothing if %s', (_, records) => expect(foundBy(settled(...records))).toEqual([]));

  test.each(['Secret', 'ConfigMap'])('is not gone while %ss are out of sight', (groupKind) => {
    const state = settled(another, recordOf('ClusterRole', 'web', { annotations: helm() }));
    expect(foundBy(state)).toHaveLength(1);
    state.store.setCoverage({ groupKind, state: 'forbidden' });
    expect(foundBy(state)).toEqual([]);
  });

  test('that was seen to go needs no other, and is given time to come back', () => {
    const own = revision('web');
    const state = settled(own, member);
    state.store.remove(own);
    expect(foundBy(state)).toEqual([]);
    state.clock.now += STUCK_AFTER;
    expect(foundBy(state)).toEqual(FOUND);
    state.store.upsert(revision('web', { version: '2' }));
    expect(foundBy(state)).toEqual([]);
  });

  test('has members that say when they are in use, and then offer no deletion', () => {
    const pod = recordOf('Pod', 'reader', {}, { spec: { volumes: [{ configMap: { name: 'flags' } }] } });
    const running = recordOf(
      'Deployment',
      'web',
      { annotations: helm() },
      { spec: {}, status: { readyReplicas: 1 } },
    );
    const state = settled(another, member, pod, running);
    expect(causeOn(state, member.uid)).toMatchObject({
      inUse: true,
      fixes: [],
      summary: expect.stringContaining('in use by Pod reader'),
    });
    expect(causeOn(state, running.uid)).toMatchObject({ inUse: true, fixes: [] });
    state.store.remove(pod);
    expect(causeOn(state, member.uid).fixes).toHaveLength(1);
    state.store.setCoverage({ groupKind: 'Pod', state: 'forbidden' });
    expect(causeOn(state, member.uid)).toMatchObject({
      fixes: [],
      summary: expect.stringContaining('cannot be seen'),
    });
  });
});

describe('an Application or a Kustomization', () => {
  const id = (application: string, what = '/ConfigMap:shop/flags') => ({
    'argocd.argoproj.io/tracking-id': `${application}:${what}`,
  });
  const tracked = flags({ annotations: id('web') });
  const application = (name: string, server = 'https://kubernetes.default.svc') =>
    recordOf('Application', name, {}, { spec: { destination: { server } } });
  const local = application('db');
  const flux = (more: object = {}) => ({
    'kustomize.toolkit.fluxcd.io/name': 'web',
    'kustomize.toolkit.fluxcd.io/namespace': 'shop',
    ...more,
  });
  const kustomization = (name: string) => recordOf('Kustomization', name, {}, { spec: { prune: true } });
  const definition = 'applications.argoproj.io';

  test('is gone if its tool deploys from this cluster', () => {
    expect(foundBy(settled(local, tracked))).toEqual(FOUND);
    expect(foundBy(settled(kustomization('db'), flags({ labels: flux() })))).toEqual(FOUND);
  });

  test('is gone if it was seen to go', () => {
    const own = application('web');
    const state = settled(own, tracked);
    state.store.remove(own);
    state.clock.now += STUCK_AFTER;
    expect(foundBy(state)).toEqual(FOUND);
  });

  test.each<[string, ObjectRecord[]]>([
    ['it is there', [local, application('web'), tracked]],
    ['none is in this cluster', [tracked]],
    ['its namespace is not in this cluster', [local, flags({ annotations: id('hub_web') })]],
    ['those here deploy elsewhere', [application('db', 'https://edge.example.com'), tracked]],
    [
      'another Argo CD has an account here',
      [local, tracked, recordOf('ServiceAccount', 'argocd-manager', { namespace: 'kube-system' })],
    ],
    [
      'another Argo CD installed this one',
      [
        local,
        tracked,
        recordOf('CustomResourceDefinition', definition, {
          annotations: id('argo', `apiextensions.k8s.io/CustomResourceDefinition:argocd/${definition}`),
        }),
      ],
    ],
    [
      'the mark is of another installation',
      [local, flags({ annotations: { ...id('web'), 'argocd.argoproj.io/installation-id': 'hub' } })],
    ],
    [
      'the mark was copied from another object',
      [local, flags({ annotations: id('web', '/ConfigMap:shop/other') })],
    ],
    [
      'the mark was copied from another namespace',
      [local, flags({ annotations: id('web', '/ConfigMap:other/flags') })],
    ],
    [
      'Argo CD was told to spare it',
      [local, flags({ annotations: { ...id('web'), 'argocd.argoproj.io/sync-options': 'Delete=false' } })],
    ],
    [
      'Argo CD was told not to prune it',
      [local, flags({ annotations: { ...id('web'), 'argocd.argoproj.io/sync-options': 'Prune=false' } })],
    ],
    [
      'Flux was told to spare it',
      [kustomization('db'), flags({ labels: flux({ 'kustomize.toolkit.fluxcd.io/prune': 'disabled' }) })],
    ],
  ])('leaves nothing if %s', (_, records) => expect(foundBy(settled(...records))).toEqual([]));
});

describe('a manager that can only be in this cluster', () => {
  const ofWidget = flags({
    annotations: {
      'operator-sdk/primary-resource': 'shop/w',
      'operator-sdk/primary-resource-type': 'Widget.example.com',
    },
  });
  const ofOlm = flags({ labels: { 'olm.owner': 'etcd.v0.9.2', 'olm.owner.namespace': 'shop' } });
  const ofApplySet = flags({ labels: { 'applyset.kubernetes.io/part-of': 'applyset-x-v1' } });

  test.each<[string, ObjectRecord, ObjectRecord]>([
    ['Widget.example.com', ofWidget, recordOf('Widget', 'w')],
    ['ClusterServiceVersion.operators.coreos.com', ofOlm, recordOf('ClusterServiceVersion', 'etcd.v0.9.4')],
    [
      'Gadget.other.test',
      ofApplySet,
      recordOf('Gadget', 'parent', { labels: { 'applyset.kubernetes.io/id': 'applyset-x-v1' } }),
    ],
  ])('is gone if no %s is it or its successor, and all are in sight', (groupKind, marked, manager) => {
    expect(foundBy(settled(marked, manager))).toEqual([]);
    const state = settled(marked);
    expect(foundBy(state)).toEqual(FOUND);
    state.store.setCoverage({ groupKind, state: 'forbidden' });
    expect(foundBy(state)).toEqual([]);
  });

  test('is not Rancher’s or Cluster API’s, which are often elsewhere', () => {
    const rancher = {
      'objectset.rio.cattle.io/owner-name': 'w',
      'objectset.rio.cattle.io/owner-gvk': 'example.com/v1, Kind=Widget',
    };
    expect(
      foundBy(
        settled(
          flags({ annotations: rancher }),
          recordOf('Node', 'n', { annotations: { 'cluster.x-k8s.io/machine': 'm' } }),
        ),
      ),
    ).toEqual([]);
  });
});
