import { expect, test } from 'vitest';
import { causeOn, foundBy } from '@/lib/diagnosis/testing/leftovers';
import { recordOf, settled } from '@/lib/diagnosis/testing/world';

const service = { namespace: 'shop', name: 'hook' };
const configuration = (...webhooks: object[]) =>
  recordOf(
    'ValidatingWebhookConfiguration',
    'w',
    {},
    { webhooks: webhooks.map((webhook) => ({ name: 'w', clientConfig: { service }, ...webhook })) },
  );
const apiService = recordOf('APIService', 'v1.metrics.test', {}, { spec: { service } });
const crd = recordOf(
  'CustomResourceDefinition',
  'widgets.example.com',
  {},
  {
    spec: {
      group: 'example.com',
      names: { kind: 'Widget' },
      conversion: { strategy: 'Webhook', webhook: { clientConfig: { service } } },
    },
  },
);
const found = (state: ReturnType<typeof settled>) => foundBy(state, 'dead-dependency');

test('all that calls one Service that is gone is one warning, until the Service is back', () => {
  const hooks = configuration({}, { name: 'second' });
  const state = settled(hooks, apiService, crd);
  expect(found(state)).toEqual([[apiService.uid, crd.uid, hooks.uid]]);
  expect(state.diagnosis.findings()[0]!.finding.severity).toBe('warning');
  expect([apiService, hooks, crd].map(({ uid }) => causeOn(state, uid).fixes.length)).toEqual([1, 1, 0]);
  state.store.upsert(recordOf('Service', 'hook', {}, { spec: {} }));
  expect(found(state)).toEqual([]);
  expect(state.diagnosis.wants()).toEqual([]);
});

test('a webhook that fails open or is behind a URL is none, and nor is one whose Service is unseen', () => {
  expect(
    found(settled(configuration({ failurePolicy: 'Ignore' }, { clientConfig: { url: 'https://a.test' } }))),
  ).toEqual([]);
  const state = settled(configuration({}));
  state.store.setCoverage({ groupKind: 'Service', state: 'forbidden' });
  expect(found(state)).toEqual([]);
});

test('deleting is not offered while another webhook of it may work, or its backend is still installed', () => {
  const mixed = configuration({}, { clientConfig: { url: 'https://a.test' } });
  expect(causeOn(settled(mixed), mixed.uid).fixes).toEqual([]);
  expect(
    causeOn(settled(apiService, recordOf('Deployment', 'hook', {}, { spec: {} })), apiService.uid).fixes,
  ).toEqual([]);
});
