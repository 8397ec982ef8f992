import { clustersEndpoint } from '@/lib/model/api/clusters';
import { findingsEndpoint } from '@/lib/model/api/findings';
import {
  aftermathEndpoint,
  editIncidentEndpoint,
  incidentEndpoint,
  incidentFileEndpoint,
  importIncidentEndpoint,
  shareIncidentEndpoint,
} from '@/lib/model/api/incidents';
import { CONTROLLER, NO_SUCH_UID, ownedBy, ref } from '../cluster/objects';
import { expect, test } from '../fixtures';
import { Server } from '../support/product';
import { Client } from './client';
import { FINALIZER, flagsFor, stageHeld, stageStuckChain, strip } from './staging';

let server: Server;
let client: Client;

test.beforeAll(async ({ cluster }) => {
  server = await Server.start(flagsFor(cluster, '--public-url', 'https://ownerscope.example.com'));
  client = new Client(server, cluster);
});
test.afterAll(() => server.dispose());

test('an incident stays as it was while its object is held, goes and is made again', async ({ cluster }) => {
  const s = await cluster.namespace('aftermath-recreated');
  const held = await stageHeld(s, client, 'settings');
  const link = await client.call(shareIncidentEndpoint, {
    body: { cluster: cluster.context, uid: held.metadata.uid },
  });
  const { id } = link;
  expect(link).toEqual({ id, url: `https://ownerscope.example.com/incidents/${id}`, loopback: false });
  const frozen = await client.call(incidentEndpoint, { id });
  expect(frozen).toMatchObject({
    title: 'ConfigMap settings will not delete',
    cluster: { name: cluster.context, uid: (await s.get('namespace/kube-system')).metadata.uid },
    scene: { findings: [{ type: 'stuck-deletion', causes: [{ finalizer: FINALIZER, fixes: [] }] }] },
  });
  expect(await client.stateOf(id)).toBe('stuck');

  await s.removeFinalizer(held, FINALIZER);
  await expect.poll(() => client.stateOf(id)).toBe('resolved');

  const { uid } = (await s.configMap('settings')).metadata;
  await expect
    .poll(() => client.call(aftermathEndpoint, { id }))
    .toMatchObject({ state: 'recreated', live: { uid }, objects: [{ successor: { uid } }], actions: [] });
  expect(await client.call(incidentEndpoint, { id })).toEqual(frozen);
});

test('forcing the top of a chain away does not count as resolved', async ({ cluster }) => {
  const s = await cluster.namespace('aftermath-forced');
  const { tenant, orders } = await stageStuckChain(s, client);
  const id = await client.share(tenant);

  await s.removeFinalizer(tenant, 'foregroundDeletion');
  await expect
    .poll(() => client.call(aftermathEndpoint, { id }))
    .toMatchObject({
      state: 'unresolved',
      message: 'ConfigMap tenant is gone, but left 1 object stuck.',
      live: { uid: orders.metadata.uid },
    });
});

test('trouble other than a deletion is resolved when its finding ends', async ({ cluster }) => {
  const s = await cluster.namespace('aftermath-mended');
  const owner = await s.configMap('owner');
  const child = await s.configMap('child', ownedBy(owner, CONTROLLER), 'operator');
  await client.sees(child);
  const healthy = await client.share(child);
  expect(await client.stateOf(healthy)).toBe('unchanged');

  await strip(s, child);
  await client.sees(child, ({ findings }) => findings.length);
  const id = await client.share(child);
  expect(await client.stateOf(id)).toBe('unresolved');

  await s.setOwners(child, [ref(owner, CONTROLLER)]);
  await expect.poll(() => client.stateOf(id)).toBe('resolved');
});

test('a cluster is known by the UID of kube-system, whatever it is called', async ({ cluster }) => {
  const s = await cluster.namespace('aftermath-identity');
  const file = await client.call(incidentFileEndpoint, {
    id: await client.share(await stageHeld(s, client, 'held')),
  });
  const stateAs = async (identity: typeof file.cluster) => {
    const body = JSON.stringify({ ...file, cluster: identity });
    return client.stateOf((await client.call(importIncidentEndpoint, { body })).id);
  };

  expect(await stateAs({ name: 'called-otherwise', uid: file.cluster.uid })).toBe('stuck');
  expect(await stateAs({ name: cluster.context, uid: NO_SUCH_UID })).toBe('unknown');
});

test('every finding of the sample makes a file that opens elsewhere, and is compared with no cluster', async ({
  serve,
}) => {
  const sample = await serve([]);
  const [first] = (await new Client(sample, { context: '' }).call(clustersEndpoint)).items;
  const offline = new Client(sample, { context: first!.name });
  const { items } = await offline.call(findingsEndpoint);
  expect(items.length).toBeGreaterThan(5);

  for (const { id: findingId, objects } of items) {
    const body = { cluster: first!.name, uid: objects[0]!.uid };
    const { id } = await offline.call(shareIncidentEndpoint, { body });
    const file = await offline.call(incidentFileEndpoint, { id });
    const imported = await client.call(importIncidentEndpoint, { body: JSON.stringify(file) });
    expect(file.scene.findings.map((finding) => finding.id)).toContain(findingId);
    expect(await client.call(incidentEndpoint, imported)).toMatchObject({
      source: 'sample',
      scene: file.scene,
    });
    expect(await offline.stateOf(id)).toBe('unknown');
  }
});

test('a mistake is named, and changes nothing', async ({ cluster }) => {
  const s = await cluster.namespace('aftermath-mistakes');
  const id = await client.share(await stageHeld(s, client, 'held'), 'First');
  const share = (body: object) => client.call(shareIncidentEndpoint, { body: JSON.stringify(body) });

  await expect(share({ cluster: cluster.context, uid: NO_SUCH_UID })).rejects.toThrow(
    /^404 .*No object has this UID/,
  );
  await expect(share({ cluster: 'nowhere', uid: NO_SUCH_UID })).rejects.toThrow(/^404 .*no cluster named/);
  await expect(share({ cluster: cluster.context })).rejects.toThrow(/^400 .*uid/);
  await expect(client.call(incidentEndpoint, { id: id.slice(1) })).rejects.toThrow(/^404 .*no such incident/);
  await expect(client.call(editIncidentEndpoint, { id, body: { title: ' ' } })).rejects.toThrow(
    /^400 .*title/,
  );
  await client.call(editIncidentEndpoint, { id, body: { notes: 'Mine', revision: 1 } });
  await expect(
    client.call(editIncidentEndpoint, { id, body: { notes: 'Stale', revision: 1 } }),
  ).rejects.toThrow(/^409 /);
  expect(await client.call(incidentEndpoint, { id })).toMatchObject({ title: 'First', notes: 'Mine' });
});
