import type { Action } from '@/lib/model/actions/action';
import { NO_SUCH_UID } from '../cluster/objects';
import type { Stage } from '../cluster/stage';
import { adoption, deletion, release, removal, uidsOf } from './operator';

/** The action, and either `typed` or what its refusal must say. */
type WrongFix = [Action, 'typed' | RegExp];

const FOREGROUND = 'foregroundDeletion';
const forcing = async (s: Stage) => removal(await s.get(`namespace/${s.namespace}`), 'kubernetes');

/** By scenario: each popular wrong fix that these actions could carry out. */
export const WRONG_FIXES: Record<string, (s: Stage) => Promise<WrongFix[]>> = {
  s01: async (s) => [[removal(await s.get('deployment/web'), FOREGROUND), /waits for ReplicaSet web-/]],
  s02: async (s) => [
    [removal(await s.get('node/s02-blocked'), FOREGROUND), /Hypervisor s02-blocked/],
    [
      adoption(await s.get(`hypervisors.${s.group}/s02-background`), await s.get('node/s10-node')),
      /being deleted/,
    ],
  ],
  s03: async (s) => [
    [removal(await s.get('configmap/left'), FOREGROUND), /ConfigMap right/],
    [deletion(await s.get('configmap/self')), 'typed'],
  ],
  s04: async (s) => [[await forcing(s), /Database orders/]],
  s05: async (s) => [[await forcing(s), /Pod worker/]],
  s07: async (s) => [
    [removal(await s.get('pod/worker'), 'mesh.example.com/drain'), /Create the namespace again/],
  ],
  s08: async (s) => [
    [
      removal(await s.get(`crd/buckets.${s.group}`), 'customresourcecleanup.apiextensions.k8s.io'),
      /Bucket assets/,
    ],
  ],
  s09: async (s) => [
    [
      removal(await s.get(`certificates.${s.group}/site`), `${s.group}/revoke`),
      /validate\.s09.*ValidatingWebhookConfiguration s09/,
    ],
    [
      {
        type: 'delete',
        uids: uidsOf(...(await s.list('validatingwebhookconfigurations'))),
        propagation: 'Background',
      },
      'typed',
    ],
  ],
  s10: async (s) => [
    [removal(await s.get('pvc/data'), 'kubernetes.io/pvc-protection'), /Pod database/],
    [removal(await s.get('pv/s10-volume'), 'kubernetes.io/pv-protection'), /PersistentVolumeClaim data/],
  ],
  s11: async (s) => [[deletion(await s.get('pod/db-0')), 'typed']],
  s12: async (s) => {
    const running = await s.cluster.in('s24-healthy-everyday').list('pods', 'job-name');
    const uids = uidsOf(await s.get('pod/report-0'), ...running);
    return [[{ type: 'remove-finalizer', uids, finalizer: 'batch.kubernetes.io/job-tracking' }, 'typed']];
  },
  s13: async (s) => [
    [removal(await s.get('configmap/release'), 'orphan'), /keep-me|webhook/],
    [deletion(await s.get('configmap/release')), 'typed'],
  ],
  s14: async (s) => {
    const synced = await s.get('configmap/synced');
    return [[removal(synced, synced.metadata.finalizers![1]), 'typed']];
  },
  s15: async (s) => [[removal(await s.get(`workloads.${s.group}/api`), `${s.group}/teardown`), 'typed']],
  s16: async (s) => [[removal(await s.get('deployment/legacy'), FOREGROUND), /ConfigMap legacy-config/]],
  s17: async (s) => {
    const [abandoned, shielded] = [await s.get('configmap/owner-gone'), await s.get('configmap/shielded')];
    const ownerUid = abandoned.metadata.ownerReferences![0]!.uid;
    const shield = shielded.metadata.ownerReferences!.find(({ uid }) => uid !== NO_SUCH_UID)!;
    return [
      [adoption(abandoned, abandoned, { ownerUid, replaces: ownerUid }), /does not exist/],
      [release(shielded, shield.uid), 'typed'],
    ];
  },
  s18: async (s) => [
    [
      adoption(await s.get('clusterrole/s18-child-of-deleted'), await s.get('configmap/alive')),
      /cluster-scoped/,
    ],
    [removal(await s.get('configmap/blocked'), FOREGROUND), /ClusterRole s18-child-of-blocked/],
  ],
  s19: async (s) => [
    [adoption(await s.get('secret/restored-held'), await s.get('configmap/app')), /save its manifest/],
    ...(await s.list('secrets')).map((secret): WrongFix => [
      removal(secret, 'backup.example.com/export'),
      'typed',
    ]),
  ],
  s20: async (s) => [[deletion(await s.get('configmap/shop-config')), 'typed']],
  s21: async (s) => [
    [deletion((await s.podsOf('web'))[0]!), 'typed'],
    [adoption(await s.get('pod/db-0'), (await s.list('replicasets'))[0]!), /selector/],
  ],
  s22: async (s) => {
    const [loose, web] = [await s.get('configmap/loose'), await s.get('replicaset/web')];
    const [staying, child] = [await s.get('configmap/staying'), (await s.podsOf('web'))[0]!];
    return [
      [adoption((await s.podsOf('quarantined'))[0]!, web, { controller: true }), /selector/],
      [adoption(loose, await s.get('configmap/leaving')), /being deleted/],
      [adoption(loose, await s.get('configmap/loose-child')), /cycle/],
      [adoption(loose, await s.cluster.in('s18-cluster-child').get('configmap/alive')), /another namespace/],
      [adoption(child, staying, { controller: true }), /already has a controller/],
    ];
  },
  s24: async (s) => [[removal(await s.get('pvc/data'), 'kubernetes.io/pvc-protection'), 'typed']],
  s25: async (s) => [
    [deletion((await s.podsOf('drainer'))[0]!), 'typed'],
    [removal(await s.get('deployment/drainer'), FOREGROUND), /ReplicaSet/],
  ],
  s26: async (s) => [[removal(await s.get(`clusters.${s.group}/prod`), `${s.group}/deprovision`), 'typed']],
  s27: async (s) => [[await forcing(s), /APIService/]],
  s28: async (s) => [[await forcing(s), /APIService|conversion|Gadget old/]],
  s33: async (s) => [
    [
      removal(await s.get('pvc/ledger'), 'snapshot.storage.kubernetes.io/pvc-as-source-protection'),
      /VolumeSnapshot nightly is an unfinished snapshot/,
    ],
  ],
};
