import { expect, test } from 'vitest';
import { recordOf, settled } from '@/lib/diagnosis/testing/world';

const annotations = {
  'meta.helm.sh/release-name': 'shop',
  'argocd.argoproj.io/tracking-id': 'shop:/ConfigMap:shop/tracked',
};

function detailOf(name: string) {
  const record = recordOf('ConfigMap', name, { annotations });
  return settled(record).detail(record);
}

test('Helm and Argo CD manage an object without owning it', () => {
  expect(detailOf('tracked')).toMatchObject({
    managedBy: [{ tool: 'Helm' }, { tool: 'Argo CD' }],
    owners: [],
  });
});

test('a copied tracking id does not make Argo CD the manager', () => {
  expect(detailOf('copy')).toMatchObject({ managedBy: [{ tool: 'Helm' }] });
});
