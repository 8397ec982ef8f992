import { expect, test } from 'vitest';
import { heldBy, recordOf, settled } from '@/lib/diagnosis/testing/world';

const held = recordOf('ConfigMap', 'held', { ...heldBy('example.com/hold'), labels: { tier: 'held' } });

function rulesOn(operation: string) {
  return [{ apiGroups: [''], apiVersions: ['v1'], resources: ['configmaps'], operations: [operation] }];
}

/** A fail-closed webhook on ConfigMap updates, whose Service does not exist. */
function deadWebhook(changes: object = {}) {
  const clientConfig = { service: { namespace: 'shop', name: 'uninstalled' } };
  const webhook = {
    name: 'guard.example.com',
    failurePolicy: 'Fail',
    clientConfig,
    rules: rulesOn('UPDATE'),
  };
  return recordOf('ValidatingWebhookConfiguration', 'guard', {}, { webhooks: [{ ...webhook, ...changes }] });
}

test('a dead webhook on updates is a cause', () => {
  expect(settled(held, deadWebhook()).stuckOn(held)).toEqual([
    'admission-webhook ValidatingWebhookConfiguration/guard',
    'finalizer ConfigMap/held',
  ]);
});

test.each([
  ['whose object selector does not match', { objectSelector: { matchLabels: { tier: 'other' } } }],
  ['that fails open', { failurePolicy: 'Ignore' }],
  ['on other operations', { rules: rulesOn('CREATE') }],
])('a webhook %s is no cause', (_, changes) => {
  expect(settled(held, deadWebhook(changes)).stuckOn(held)).toEqual(['finalizer ConfigMap/held']);
});
