import { expect, test } from 'vitest';
import { heldBy, recordOf, settled } from '@/lib/diagnosis/testing/world';
import { ARGO_FINALIZER } from '@/lib/model/relations/uses';

function tracked(name: string, trackedName: string) {
  const annotations = { 'argocd.argoproj.io/tracking-id': `store:/ConfigMap:shop/${trackedName}` };
  return recordOf('ConfigMap', name, { ...heldBy('example.com/hold'), annotations });
}

test('a chain goes on to what a tool manages, and not to an object that only copied the mark', () => {
  const application = recordOf('Application', 'store', heldBy(ARGO_FINALIZER));
  const { stuckOn } = settled(application, tracked('prices', 'prices'), tracked('copy', 'prices'));
  expect(stuckOn(application)).toContain('finalizer ConfigMap/prices');
  expect(stuckOn(application)).not.toContain('finalizer ConfigMap/copy');
});
