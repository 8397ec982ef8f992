import assert from 'node:assert/strict';
import type { Scenario } from './scenario';

/**
 * Situation: LoadBalancer Service checkout is stuck. The cloud controller is healthy.
 * Truth:     The cloud refuses to delete the balancer. The controller retries, and each time says why in a Warning
 *            Event. It writes nothing to the Service.
 * Right fix: Do what the Event says: turn the protection off in the cloud.
 * Wrong fix: Remove the finalizer, which leaks the balancer.
 */
export const loadBalancerRefused: Scenario = {
  namespace: 's36-balancer',
  async stage(s) {
    const manager = 'nimbus-cloud-controller-manager';
    await s.running(manager, ['services', 'services/status'], 'cloud-controller-manager');
    const service = await s.make(
      'v1',
      'Service',
      'checkout',
      {},
      { spec: { type: 'LoadBalancer', ports: [{ port: 443 }] } },
    );
    // The service controller adds its finalizer through the status subresource.
    await s.patch(
      service,
      { metadata: { finalizers: ['service.kubernetes.io/load-balancer-cleanup'] } },
      { subresource: 'status', manager },
    );
    await s.delete(service);
    await s.event(
      service,
      'Warning',
      'SyncLoadBalancerFailed',
      'balancer lb-4417 is protected against deletion',
    );
  },
  async check(s) {
    assert(await s.isTerminating('service/checkout'));
  },
  expected: [
    {
      objects: 'service/checkout',
      expect: 'stuck',
      cause: 'Service/checkout',
      finalizer: 'service.kubernetes.io/load-balancer-cleanup',
      verdicts: ['alive'],
      says: /lb-4417 is protected against deletion/,
    },
  ],
};
