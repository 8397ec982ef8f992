// Deletions that an action does not make, but lets go ahead.
import { expect, test } from 'vitest';
import { Actions } from '@/lib/actions/actions';
import { footprintsIn } from '@/lib/diagnosis/testing/footprints';
import { heldBy, recordOf, referenceTo, settled } from '@/lib/diagnosis/testing/world';
import type { ObjectRecord } from '@/lib/model/objects/record';
import { ARGO_FINALIZER } from '@/lib/model/relations/uses';
import { fullViewer } from '@/lib/server/viewers';

const READY = { phase: 'Running', conditions: [{ type: 'Ready', status: 'True' }] };
const under = (kind: string, name: string) => ({
  ownerReferences: [referenceTo(kind, name, { controller: true })],
});

function volume(claim: string, phase: string) {
  const claimRef = { namespace: 'shop', name: claim };
  const spec = { persistentVolumeReclaimPolicy: 'Delete', csi: { driver: 'disk' }, claimRef };
  const annotations = { 'pv.kubernetes.io/provisioned-by': 'disk' };
  return recordOf('PersistentVolume', claim, { annotations }, { spec, status: { phase } });
}

function data(name: string, metadata = {}) {
  return [
    recordOf('PersistentVolumeClaim', name, metadata, { spec: { volumeName: name } }),
    volume(name, 'Bound'),
  ];
}

function planOf(action: { type: 'delete' | 'remove-finalizer'; uids: string[] }, ...records: ObjectRecord[]) {
  const { store, rehearsed, diagnosis } = settled(...records);
  const actions = new Actions({
    engine: { store, rehearsed, diagnosis, settled: async () => {} },
    readOnly: false,
  });
  return actions.plan(
    { propagation: 'Background', finalizer: 'example.com/hold', ...action },
    fullViewer({ admin: true }),
  );
}

const argo = footprintsIn('shop').operator('argocd-application-controller', '*.*', 1);
const application = (destination: object) =>
  recordOf('Application', 'store', { finalizers: [ARGO_FINALIZER] }, { spec: { destination } });
const tracked = data('data', {
  annotations: { 'argocd.argoproj.io/tracking-id': 'store:/PersistentVolumeClaim:shop/data' },
});

test('a controller that goes with its Application may prune first', async () => {
  const uids = ['Application/store', 'Deployment/shop/argocd-application-controller'];
  const { forecast, warnings } = await planOf(
    { type: 'delete', uids },
    ...argo,
    application({ name: 'in-cluster' }),
    ...tracked,
  );
  expect(forecast).toMatchObject({ stuck: [{ name: 'store' }], uncertain: [{ name: 'data' }] });
  expect(warnings.join()).toContain('The data of PersistentVolumeClaim data');
});

test('an Application for a cluster of another name may mean this one', async () => {
  const unseenWith = async (...records: ObjectRecord[]) => {
    const plan = await planOf(
      { type: 'delete', uids: ['Application/store'] },
      ...argo,
      application({ name: 'prod' }),
      ...records,
    );
    return JSON.stringify(plan.forecast.unseen);
  };
  expect(await unseenWith(...tracked)).toContain('names another cluster');
  expect(await unseenWith()).not.toContain('names another cluster');
});

test('a released volume is destroyed once its attachment has gone', async () => {
  const spec = { attacher: 'disk', nodeName: 'gone', source: { persistentVolumeName: 'data' } };
  const attachment = recordOf('VolumeAttachment', 'data', heldBy('example.com/hold'), { spec });
  const plan = await planOf(
    { type: 'remove-finalizer', uids: [attachment.uid] },
    attachment,
    volume('data', 'Released'),
  );
  expect(plan.warnings.join()).toContain('The data of PersistentVolume data is destroyed');
});

test('a StatefulSet that could not make a Pod scales down once that Pod’s old claim has gone', async () => {
  const spec = {
    replicas: 1,
    persistentVolumeClaimRetentionPolicy: { whenScaled: 'Delete' },
    volumeClaimTemplates: [{ metadata: { name: 'data' } }],
  };
  const { forecast } = await planOf(
    { type: 'remove-finalizer', uids: ['PersistentVolumeClaim/data-db-0'] },
    recordOf('StatefulSet', 'db', {}, { spec }),
    recordOf('Pod', 'db-1', under('StatefulSet', 'db'), { spec: {}, status: READY }),
    ...data('data-db-0', heldBy('example.com/hold')),
    ...data('data-db-1'),
  );
  expect(forecast.uncertain.map(({ name }) => name)).toEqual(['data-db-1', 'db-1']);
});

test('the revision that a StatefulSet keeps making in the foreground does not change a plan’s digest', async () => {
  const planWith = (uid: string, ...finalizers: string[]) =>
    planOf(
      { type: 'remove-finalizer', uids: ['StatefulSet/db'] },
      recordOf('StatefulSet', 'db', heldBy('example.com/hold', ...finalizers)),
      recordOf('ControllerRevision', 'db-1', { uid, ...under('StatefulSet', 'db') }),
    );
  const [first, second] = [
    await planWith('a', 'foregroundDeletion'),
    await planWith('b', 'foregroundDeletion'),
  ];
  expect(first.forecast.gone).toContainEqual(expect.objectContaining({ uid: 'a' }));
  expect(first.digest).toBe(second.digest);
  expect((await planWith('a')).digest).not.toBe((await planWith('b')).digest);
});
