import { expect, test } from 'vitest';
import { heldBy, recordOf, settled } from '@/lib/diagnosis/testing/world';

test('a guard waits for the object that names its holder, and for no other', () => {
  const held = recordOf('GatewayClass', 'edge', heldBy('gateway-exists-finalizer.gateway.networking.k8s.io'));
  const gateway = (name: string, gatewayClassName: string) =>
    recordOf('Gateway', name, {}, { spec: { gatewayClassName } });
  const { stuckOn } = settled(held, gateway('front', 'edge'), gateway('back', 'mesh'));
  expect(stuckOn(held)).toEqual(['in-use Gateway/front']);
});
