import assert from 'node:assert/strict';
import type { Scenario } from './scenario';

/**
 * Situation: Argo CD Application portal is stuck. Argo CD is healthy.
 * Truth:     It waits for everything that it tracks by annotation. One of those, Realm staff in another namespace, is
 *            held by the finalizer of an operator that the same Application has already removed.
 * Right fix: Clear the Realm. The Application then goes by itself. It is one incident.
 * Wrong fix: Look into Argo CD, or remove its finalizer, which leaves the Realm behind.
 */
export const argoTrackedChild: Scenario = {
  namespace: 's31-argo',
  group: 's31.example.com',
  async stage(s) {
    const [argo, portal] = [s.inGroup('argoproj.io'), await s.cluster.namespace('s31-portal', s.group)];
    await Promise.all([argo.crd('Application'), s.crd('Realm')]);
    await s.running('argocd-application-controller', ['applications.argoproj.io']);
    const application = await argo.cr('Application', 'portal', {
      finalizers: ['resources-finalizer.argocd.argoproj.io'],
    });
    await portal.lease('realm-operator-leader', 'realm-operator-5c8f7d9b64-m4t7w_11aa', 900);
    const annotations = { 'argocd.argoproj.io/tracking-id': `portal:${s.group}/Realm:s31-portal/staff` };
    const realm = await portal.addFinalizer(
      await portal.cr('Realm', 'staff', { annotations }),
      `${s.group}/cleanup`,
      'realm-operator',
    );
    await s.delete(application);
    await s.delete(realm);
  },
  async check(s) {
    assert(await s.isTerminating('applications.argoproj.io/portal'));
  },
  expected: [
    {
      objects: 'applications.argoproj.io/portal',
      expect: 'stuck',
      cause: 'Realm/staff',
      finalizer: 's31.example.com/cleanup',
      verdicts: ['dead'],
      together: 2,
    },
  ],
};
