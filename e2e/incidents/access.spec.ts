import { auditEndpoint } from '@/lib/model/api/audit';
import {
  aftermathEndpoint,
  deleteIncidentEndpoint,
  editIncidentEndpoint,
  importIncidentEndpoint,
  incidentEndpoint,
  incidentFileEndpoint,
  incidentMarkdownEndpoint,
  incidentsEndpoint,
} from '@/lib/model/api/incidents';
import { expect, test } from '../fixtures';
import { Client } from './client';
import { flagsFor, stageHeld, stageStuckChain, unreachable } from './staging';

const READS = [incidentEndpoint, aftermathEndpoint, incidentFileEndpoint, incidentMarkdownEndpoint];
const SIGN_IN = ['--auth', 'proxy', '--trusted-proxy', '127.0.0.1/32', '--admin-group', 'sre'];

test('a link grants nothing, and only its author and the admins keep it whatever happens', async ({
  cluster,
  serve,
}) => {
  const [s, elsewhere] = await Promise.all([
    cluster.namespace('links-shop'),
    cluster.namespace('links-billing'),
  ]);
  const rule = (...resources: string[]) => [{ apiGroups: [''], resources, verbs: ['*'] }];
  await Promise.all([
    s.grant('Role', 'author', { kind: 'User', name: 'author' }, rule('configmaps', 'secrets')),
    s.grant('Role', 'colleague', { kind: 'User', name: 'colleague' }, rule('configmaps')),
    elsewhere.grant('Role', 'outsider', { kind: 'User', name: 'outsider' }, rule('configmaps')),
  ]);
  const server = await serve(flagsFor(cluster, ...SIGN_IN), { waitFor: '/healthz' });
  const as = (user: string, groups = 'staff') =>
    new Client(server, cluster, { 'x-forwarded-user': user, 'x-forwarded-groups': groups });
  const [author, colleague, outsider, admin] = [
    as('author'),
    as('colleague'),
    as('outsider'),
    as('admin', 'sre'),
  ];
  const everything = async (client: Client, id: string) =>
    JSON.stringify(await Promise.all(READS.map((endpoint) => client.call(endpoint, { id }))));
  const listed = async (client: Client) => (await client.call(incidentsEndpoint)).items.map(({ id }) => id);

  const { tenant, orders } = await stageStuckChain(s, author);
  const id = await author.share(tenant);

  await test.step('each reads as much as their own rights allow', async () => {
    expect(await author.call(incidentEndpoint, { id })).toMatchObject({
      capturedBy: 'author',
      editable: true,
    });
    for (const client of [author, admin]) expect(await everything(client, id)).toContain(orders.metadata.uid);
    expect(await everything(colleague, id)).not.toMatch(new RegExp(`orders|${orders.metadata.uid}`));
    expect(await colleague.stateOf(id)).toBe('stuck');
    expect(await listed(colleague)).toEqual([id]);
    for (const endpoint of READS) await expect(outsider.call(endpoint, { id })).rejects.toThrow(/^403 /);
    expect(await listed(outsider)).toEqual([]);
    await expect(outsider.share(tenant)).rejects.toThrow(/^404 /);
  });

  await test.step('a scene holds no more than its author saw, and still makes a file', async () => {
    const narrow = await colleague.share(tenant);
    expect(await everything(admin, narrow)).not.toMatch(new RegExp(`orders|${orders.metadata.uid}`));
    for (const shared of [id, narrow]) {
      expect((await colleague.call(incidentEndpoint, { id: shared })).scene).toMatchObject({
        findings: [{ objectCount: 1 }],
        details: [{ dependents: [], dependentCount: 0 }],
      });
    }
    expect((await admin.call(incidentEndpoint, { id: narrow })).scene.findings).toMatchObject([
      { objectCount: 1 },
    ]);
    const body = JSON.stringify(await colleague.call(incidentFileEndpoint, { id }));
    const imported = await outsider.call(importIncidentEndpoint, { body });
    // The file is theirs now, but it tells them nothing of the cluster.
    expect(await outsider.stateOf(imported.id)).toBe('unknown');
  });

  await test.step('only its author and the admins change it', async () => {
    await expect(colleague.call(editIncidentEndpoint, { id, body: { notes: 'No' } })).rejects.toThrow(
      /^403 /,
    );
    await expect(colleague.call(deleteIncidentEndpoint, { id })).rejects.toThrow(/^403 /);
    await admin.call(editIncidentEndpoint, { id, body: { notes: 'Seen' } });
    expect(await colleague.call(incidentEndpoint, { id })).toMatchObject({ notes: 'Seen', editable: false });
  });

  await test.step('the audit log shows each the writes to what they may see, page by page', async () => {
    await author.removeFinalizer(await stageHeld(s, author, 'settings'));
    await author.removeFinalizer(orders);
    await outsider.removeFinalizer(await stageHeld(elsewhere, outsider, 'invoices'));
    const written = async (client: Client) =>
      (await client.call(auditEndpoint)).items.map(({ user, object }) => `${user} ${object.name}`);
    expect(await written(admin)).toEqual(['outsider invoices', 'author orders', 'author settings']);
    expect(await written(outsider)).toEqual(['outsider invoices']);
    expect(await colleague.call(auditEndpoint, { query: { limit: 1 } })).toEqual({
      items: [expect.objectContaining({ object: expect.objectContaining({ name: 'settings' }) })],
    });
    expect(await colleague.call(aftermathEndpoint, { id })).toMatchObject({
      actions: [],
      withheldActions: true,
    });
    expect((await author.call(aftermathEndpoint, { id })).actions).toHaveLength(1);
  });

  await test.step('its author keeps it, and their own writes, with the namespace gone, and with the cluster down', async () => {
    const expectOwnWrites = async () => {
      expect((await author.call(aftermathEndpoint, { id })).actions).toMatchObject([
        { user: 'author', object: { name: 'orders' }, outcome: 'done' },
      ]);
      const { items } = await author.call(auditEndpoint);
      expect(items.map(({ object }) => object.name)).toEqual(['orders', 'settings']);
    };
    await s.delete('namespace/links-shop');
    await expect.poll(() => s.isGone('namespace/links-shop')).toBe(true);
    // Forgets the rights that it has cached.
    await server.restart();
    await expect.poll(() => author.stateOf(id)).toBe('resolved');
    await expect(colleague.call(incidentEndpoint, { id })).rejects.toThrow(/^403 /);
    await expectOwnWrites();

    await server.stop();
    await server.start(flagsFor(await unreachable(cluster), ...SIGN_IN));
    expect(await author.stateOf(id)).toBe('unknown');
    await expectOwnWrites();
    for (const client of [author, admin]) expect(await everything(client, id)).toContain(orders.metadata.uid);
    await author.call(deleteIncidentEndpoint, { id });
    expect(await listed(admin)).not.toContain(id);
  });
});
