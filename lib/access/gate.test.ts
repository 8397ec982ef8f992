import { expect, test } from 'vitest';
import type { ObjectRecord } from '@/lib/model/objects/record';
import { Gate, type Census } from './gate';
import type { ResourceAttributes } from './reviews';

const KINDS = ['Pod', 'Secret', 'Deployment.apps'];
const NAMESPACES = Array.from({ length: 200 }, (_, index) => `ns-${index}`);
const BINDING = { facts: { type: 'binding', subjects: [{ kind: 'Group', name: 'team' }] } } as ObjectRecord;
const USER = { user: 'tenant', groups: ['team'] };

function gateWith(allows: (question: ResourceAttributes) => boolean, bindingsAreLive = true) {
  const asked: ResourceAttributes[] = [];
  const inventory: Census = {
    census: () => NAMESPACES.flatMap((namespace) => KINDS.map((groupKind) => ({ groupKind, namespace }))),
    kind: () => undefined,
    ofKind: (_, namespace) => (bindingsAreLive && namespace === 'ns-1' ? [BINDING] : []),
    isLive: () => bindingsAreLive,
  };
  const gate = new Gate(async (_, question) => asked.push(question) > 0 && allows(question), inventory);
  const seen = async () => {
    const rights = (await gate.restrictionOf(USER))!;
    return [...inventory.census()]
      .filter(({ groupKind, namespace }) => rights.seesKind(groupKind, namespace))
      .map(({ groupKind, namespace }) => `${namespace} ${groupKind}`);
  };
  return { gate, asked, seen };
}

test('someone who may list everything costs one review', async () => {
  const { gate, asked } = gateWith(() => true);
  expect([await gate.restrictionOf(USER), await gate.restrictionOf(USER), asked.length]).toEqual([
    undefined,
    undefined,
    1,
  ]);
});

test('kinds are reviewed only where a binding or the right to list Pods points, and only once', async () => {
  const { asked, seen } = gateWith(
    ({ namespace, resource }) => namespace === 'ns-2' || (namespace === 'ns-1' && resource === 'deployments'),
  );
  expect(await seen()).toEqual(['ns-1 Deployment.apps', 'ns-2 Pod', 'ns-2 Secret', 'ns-2 Deployment.apps']);
  await seen();
  expect(asked.length).toBeLessThan(NAMESPACES.length + 4 * KINDS.length);
});

test('where bindings cannot be read, every kind is reviewed', async () => {
  const { seen } = gateWith(
    ({ namespace, resource }) => namespace === 'ns-7' && resource === 'secrets',
    false,
  );
  expect(await seen()).toEqual(['ns-7 Secret']);
});

test('a review that fails is neither a grant nor remembered', async () => {
  let isDown = true;
  const { seen } = gateWith(({ namespace }) => {
    if (isDown && namespace === 'ns-1') throw new Error('No answer');
    return namespace === 'ns-1';
  });
  await expect(seen()).rejects.toThrow('No answer');
  isDown = false;
  await expect.poll(seen).toHaveLength(KINDS.length);
});
