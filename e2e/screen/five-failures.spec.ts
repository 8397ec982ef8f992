import { DEAD_FINALIZER, LIVE_FINALIZER } from '../demo/controllers';
import { SYNCER_FINALIZER } from '../demo/sync-target';
import { expect, test } from './fixtures';

test('a Node waits for a Hypervisor that it owns without controlling it', async ({ demo, ui }) => {
  await ui.open(demo.hypervisors.node);
  await expect(ui.card('Hypervisor', 'compute-17')).toHaveAccessibleDescription(
    /Holds up Node compute-17\..*Owned by Node compute-17 \(blocks the owner’s deletion\)/,
  );
  await expect(ui.finalizer('kvm.example.com/decommission', 'alive')).toBeVisible();
  await expect(ui.card('Deployment', 'hypervisor-operator')).toContainText('running');
  await expect(ui.section('Reported at the cause')).toContainText('3 of 14 instances are left');
  await expect(ui.section('Clears by itself')).toContainText('foregroundDeletion');

  // Blocking holds only in the foreground, and a Node made again under its name is another owner.
  const s = demo.cluster.in('kvm-system');
  const hypervisor = await s.get('hypervisors.kvm.example.com/compute-16');
  await ui.open(hypervisor);
  await s.delete('node/compute-16');
  await expect(ui.card('Node', 'compute-16')).toContainText('gone');
  await s.node('compute-16');
  await expect(ui.card('Node', 'compute-16')).toContainText('replaced');
});

test('a reconciler stripped an owner and a finalizer, and wrote an invalid reference', async ({
  demo,
  ui,
  page,
}) => {
  const { owner, stripped, role } = demo.carelessReconciler;
  await page.goto(`${ui.url}/?tab=orphans`);
  await ui.finding(role.metadata.name).click();
  await expect(ui.cause('invalid reference')).toContainText('cluster-scoped');
  await expect(ui.card('ClusterRole', role.metadata.name)).toHaveAccessibleDescription(/wrong scope/);

  await ui.finding('checkout-config').click();
  await expect(ui.card('ConfigMap', 'checkout-config')).toHaveAccessibleDescription(
    /Lost its owner Deployment checkout/,
  );
  await expect(ui.section('Timeline')).toContainText('template-reconciler');
  await ui.cause('stripped').getByRole('button', { name: 'Put them back…' }).click();
  await ui.dialog.getByRole('button', { name: 'Restore' }).click();

  await expect(ui.finding('checkout-config')).toBeHidden();
  await expect(ui.card('ConfigMap', 'checkout-config')).toHaveAccessibleDescription(
    /Owned by Deployment checkout \(controller/,
  );
  expect((await demo.cluster.in('checkout').get(stripped)).metadata).toMatchObject({
    finalizers: ['shop.example.com/unregister'],
    ownerReferences: [{ uid: owner.metadata.uid }],
  });
});

test('a shared Secret shows every owner, and lives until the last one goes', async ({ demo, ui, page }) => {
  const { hosts, secret } = demo.sharedSecret;
  const s = demo.cluster.in('bare-metal');
  await ui.open(secret);
  for (const host of hosts) {
    await expect(ui.card(host.kind, host.metadata.name)).toHaveAccessibleDescription(
      'Owns Secret bmc-credentials.',
    );
  }
  await expect(ui.details).toContainText('Owns()');

  await Promise.all(hosts.slice(1).map((host) => s.delete(host)));
  await expect(ui.section('Owners').getByRole('listitem')).toHaveCount(1);
  await expect(ui.graph.getByRole('button')).toHaveCount(2);
  await ui.card('Secret', 'bmc-credentials').focus();
  await s.delete(hosts[0]!);
  await expect(page.getByRole('heading', { name: 'The Secret has left the cluster' })).toBeVisible();
  await expect(page.getByRole('link', { name: 'Open the next finding' })).toBeFocused();
});

test('of two controllers only the dead one loses its finalizer, and a fight is noticed', async ({
  demo,
  ui,
}) => {
  const { route } = demo.twoControllers;
  await ui.open(route);
  await expect(ui.finalizer(LIVE_FINALIZER, 'alive')).toBeVisible();
  await expect(ui.finalizer(DEAD_FINALIZER, 'dead')).toBeVisible();

  await ui.cause(DEAD_FINALIZER).getByRole('button', { name: 'Remove finalizer', exact: true }).click();
  await expect(ui.finalizer(DEAD_FINALIZER)).toBeHidden();
  expect((await demo.cluster.in('edge').get(route)).metadata.finalizers).toEqual([LIVE_FINALIZER]);
  await expect(ui.details).toBeFocused();

  await ui.tab('At risk').click();
  await ui.finding('Route storefront').click();
  await expect(ui.section('Controllers fight')).toContainText(/edge-router.*route-auditor/);
});

test('the finalizer of a deleted SyncTarget is cleared from all its objects at once', async ({
  demo,
  ui,
  page,
}) => {
  const { stuck, atRisk } = demo.syncTarget;
  await page.goto(`${ui.url}/?tab=stuck`);
  await ui.finding('target gone').click();
  await expect(ui.finalizer(SYNCER_FINALIZER, 'dead')).toHaveAccessibleDescription(
    /Depends on SyncTarget.*11 more Deployments/,
  );

  await expect(
    ui.section('12 objects').getByRole('button', { name: 'Remove from 12 objects' }),
  ).toBeVisible();

  await ui.section('Finalizers').getByRole('link', { name: 'All its holders' }).click();
  const row = page.getByRole('row', { name: SYNCER_FINALIZER });
  await expect(row).toContainText(/15 Deployments.*12.*dead/);
  await ui.details.getByRole('button', { name: 'Remove from 15 objects' }).click();
  await ui.dialog.getByRole('button', { name: 'Remove finalizer' }).click();
  await expect(ui.dialog).toContainText('15 done');
  await ui.dialog.getByRole('button', { name: 'Done' }).click();
  await expect(row).toBeHidden();
  await expect(ui.finding('target gone')).toBeHidden();

  const left = await Promise.all(
    [...stuck, ...atRisk].map((object) => demo.cluster.in('default').find(object)),
  );
  expect(left.flatMap((object) => (object ? [object.metadata.finalizers] : []))).toEqual(
    atRisk.map(() => undefined),
  );
});
