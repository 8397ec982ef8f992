import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { planEndpoint } from '@/lib/model/api/actions';
import { auditEndpoint } from '@/lib/model/api/audit';
import { manifestEndpoint, savedManifestsEndpoint } from '@/lib/model/api/manifests';
import { deletion, HOLD, uidsOf } from '../actions/operator';
import { type KubeObject, ownedBy } from '../cluster/objects';
import { expect } from '../fixtures';
import { Client } from '../incidents/client';
import { flagsFor } from '../incidents/staging';
import { BEHIND_PROXY } from '../server/client';
import { findProgram } from '../support/programs';
import { test } from '../watch/watcher';

const PASSWORD = 'correct-horse';
const LAST_APPLIED = 'kubectl.kubernetes.io/last-applied-configuration';

const manifestOf = (client: Client, { metadata: { uid } }: KubeObject) =>
  client.call(manifestEndpoint, { uid });

async function fileOf(client: Client, form: 'saved' | 'apply') {
  const { batch } = (await client.call(auditEndpoint)).items[0]!;
  return client.call(savedManifestsEndpoint, { query: { batch, form } });
}

test('what a write lets go is saved without any Secret’s value, in a form that kubectl applies', async ({
  cluster,
  serve,
}) => {
  const s = await cluster.namespace('saved');
  await s.crd('Bucket');
  const owner = await s.configMap('owner');
  const spec = { region: 'no', mode: '0755', script: 'a\n---\nb\n' };
  const metadata = {
    finalizers: [HOLD],
    annotations: { [LAST_APPLIED]: PASSWORD, team: 'a' },
    ...ownedBy(owner),
  };
  const bucket = await s.make(`${s.group}/v1`, 'Bucket', 'invoices', metadata, { spec });
  await s.setStatus(bucket, { phase: 'Ready' });
  const secret = await s.appliedSecret('key', PASSWORD);
  await s.patch(secret, { metadata: { annotations: { 'example.com/copy': PASSWORD } } });
  const job = await s.job('migrate', { suspend: true });
  const server = await serve(flagsFor(cluster));
  const client = new Client(server, cluster);
  expect(await manifestOf(client, bucket)).toEqual({ manifest: expect.objectContaining({ spec }) });

  await client.perform({ ...deletion(bucket), uids: uidsOf(bucket, secret, job) });
  await s.removeFinalizer(bucket, HOLD);
  await expect
    .poll(() => manifestOf(client, bucket))
    .toMatchObject({ manifest: { spec, status: {} }, savedAt: expect.any(String) });
  const [saved, appliable] = [await fileOf(client, 'saved'), await fileOf(client, 'apply')];
  expect(saved).toMatch(/^kind: Secret$/m);
  expect(appliable).toMatch(/^# kind: Secret$/m);

  const kubectl = await findProgram('kubectl');
  execFileSync(
    kubectl,
    ['--kubeconfig', cluster.kubeconfig, '--cache-dir', cluster.dir, 'apply', '-f', '-'],
    { input: appliable },
  );
  const again = await s.get(bucket);
  expect(again).toMatchObject({ spec, metadata: { annotations: { team: 'a' } } });
  expect([again.status, again.metadata.finalizers, again.metadata.ownerReferences]).toEqual([
    undefined,
    undefined,
    undefined,
  ]);
  expect([await s.isGone(job), await s.isGone(secret)]).toEqual([false, true]);

  await server.stop();
  const stored = saved + appliable + readFileSync(join(server.dataDir, 'ownerscope.db'), 'latin1');
  expect(stored).toContain('invoices');
  for (const form of [PASSWORD, btoa(PASSWORD)]) expect(stored).not.toContain(form);
});

test('a manifest is read as the user, and shown only to those who may get its kind there', async ({
  cluster,
  serve,
}) => {
  const s = await cluster.namespace('saved-rights');
  const grant = (name: string, ...verbs: string[]) =>
    s.grant('Role', name, { kind: 'User', name }, [{ apiGroups: [''], resources: ['pods'], verbs }]);
  await Promise.all([grant('reader', 'get', 'list', 'delete'), grant('lister', 'list', 'delete')]);
  const [first, second] = [await s.pod('first'), await s.pod('second')];
  const server = await serve(flagsFor(cluster, ...BEHIND_PROXY, '--admin-group', 'sre'));
  const as = (user: string, groups = 'staff') =>
    new Client(server, cluster, { 'x-forwarded-user': user, 'x-forwarded-groups': groups });
  const [reader, lister, admin] = [as('reader'), as('lister'), as('boss', 'sre')];

  await expect(manifestOf(lister, first)).rejects.toThrow(/^403 /);
  const { warnings } = await lister.call(planEndpoint, { body: { action: deletion(first) } });
  expect(warnings).toEqual([expect.stringContaining('The manifest of Pod first cannot be saved')]);
  expect(await lister.perform(deletion(first))).toMatchObject([{ outcome: 'done' }]);
  await expect(manifestOf(reader, first)).rejects.toThrow(/^404 /);

  await reader.perform(deletion(second));
  expect(await fileOf(reader, 'saved')).toContain('name: second');
  await expect.poll(() => manifestOf(reader, second)).toHaveProperty('savedAt');
  for (const client of [lister, admin]) {
    await expect(fileOf(client, 'saved')).rejects.toThrow(/^404 /);
    await expect(manifestOf(client, second)).rejects.toThrow(/^404 /);
  }
});

test('a write whose manifest fails to be read is not sent, unless none are kept', async ({
  cluster,
  startRelay,
  serve,
}) => {
  const s = await cluster.namespace('saved-fault');
  const pod = await s.pod('only');
  const relay = await startRelay(cluster);
  relay.inject(({ method, path, headers }) =>
    method === 'GET' && path.endsWith('/pods/only') && !headers.accept?.includes('PartialObjectMetadata')
      ? { status: 500 }
      : undefined,
  );
  const clientWith = async (...flags: string[]) =>
    new Client(await serve(flagsFor({ kubeconfig: relay.kubeconfig() }, ...flags)), cluster);

  expect(await (await clientWith()).perform(deletion(pod))).toMatchObject([
    { outcome: 'refused', message: expect.stringContaining('could not be saved') },
  ]);
  expect(await s.isGone(pod)).toBe(false);
  const forgetful = await clientWith('--no-keep-manifests');
  expect(await forgetful.perform(deletion(pod))).toMatchObject([{ outcome: 'done' }]);
  await expect(fileOf(forgetful, 'saved')).rejects.toThrow(/^404 /);
});
