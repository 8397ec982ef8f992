import type { ObjectRecord } from '@/lib/model/objects/record';
import { EPOCH, iso, recordOf } from './world';

/** A managedFields entry of `manager` that holds these finalizers, owner UIDs and status fields. */
export function entryOf(
  manager: string,
  { at = EPOCH - 60_000, finalizers = [] as string[], owners = [] as string[], status = [] as string[] },
) {
  const set = (keys: string[]) => Object.fromEntries(keys.map((key) => [key, {}]));
  const metadata = {
    'f:finalizers': set(finalizers.map((name) => `v:"${name}"`)),
    'f:ownerReferences': set(owners.map((uid) => `k:{"uid":"${uid}"}`)),
  };
  const fieldsV1 = { 'f:metadata': metadata, 'f:status': set(status.map((field) => `f:${field}`)) };
  return { manager, time: iso(at), subresource: status.length > 0 ? 'status' : undefined, fieldsV1 };
}

/** Makes what a controller leaves in one namespace. */
export function footprintsIn(namespace: string) {
  const make = (kind: string, name: string, fields: object = {}) =>
    recordOf(kind, name, { namespace, uid: `${kind}/${namespace}/${name}` }, fields);
  const template = (serviceAccountName: string) => ({ spec: { serviceAccountName } });

  /** The right to update `plural.group`: everywhere, or only in this namespace. */
  const grant = (
    name: string,
    resource: string,
    { kind = 'ServiceAccount', local = false, status = false } = {},
  ) => {
    const [plural, ...group] = resource.split('.');
    const role = local ? 'Role' : 'ClusterRole';
    const roleName = `${namespace}-${name}`;
    const place = local ? { namespace } : {};
    const rules = [
      {
        apiGroups: [group.join('.')],
        resources: status ? [plural, `${plural}/status`] : [plural],
        verbs: ['update'],
      },
    ];
    const binding = { roleRef: { kind: role, name: roleName }, subjects: [{ kind, name, namespace }] };
    return [recordOf(role, roleName, place, { rules }), recordOf(`${role}Binding`, roleName, place, binding)];
  };
  const deployment = (name: string, replicas: number): ObjectRecord[] => [
    make('ServiceAccount', name),
    make('Deployment', name, {
      spec: { replicas, template: template(name) },
      status: { readyReplicas: replicas },
    }),
  ];
  return {
    make,
    grant,
    deployment,
    operator: (name: string, resource: string, replicas: number, local = false) => [
      ...grant(name, resource, { local }),
      ...deployment(name, replicas),
    ],
    finishedJob: (name: string) => [
      make('ServiceAccount', name),
      make('Job', name, {
        spec: { template: template(name) },
        status: { conditions: [{ type: 'Complete', status: 'True' }] },
      }),
    ],
    heldLease: (name: string, holderIdentity: string) => [
      make('Lease', name, { spec: { holderIdentity, renewTime: iso(EPOCH), leaseDurationSeconds: 86_400 } }),
    ],
    expiredLease: (name: string, holderIdentity: string) => [
      make('Lease', name, { spec: { holderIdentity, renewTime: iso(EPOCH - 86_400_000) } }),
    ],
  };
}
