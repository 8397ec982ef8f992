import { z } from 'zod';
import { reveals } from '@/lib/model/access/reveals';

export const refSchema = z.object({
  apiVersion: reveals('nothing'),
  kind: reveals('nothing'),
  namespace: reveals('identity').optional(),
  name: reveals('identity'),
  uid: reveals('identity'),
  /** A placeholder for what the viewer may not see: it has no name, no namespace and a made-up UID. */
  hidden: z.literal(true).optional(),
});
export type Ref = z.infer<typeof refSchema>;

/** A kind apart from its version: `Pod`, `Deployment.apps`. */
export type GroupKind = string;

export function groupOf(apiVersion: string): string {
  const slash = apiVersion.indexOf('/');
  return slash < 0 ? '' : apiVersion.slice(0, slash);
}

export function groupKindOf({ apiVersion, kind }: { apiVersion: string; kind: string }): GroupKind {
  const group = groupOf(apiVersion);
  return group ? `${kind}.${group}` : kind;
}

export function kindNameOf(groupKind: GroupKind): string {
  return groupKind.split('.', 1)[0] ?? groupKind;
}

export function apiGroupOf(groupKind: GroupKind): string {
  return groupKind.slice(kindNameOf(groupKind).length + 1);
}

/** Only the identity, so that nothing else of a record can travel in an answer by accident. */
export function refOf({ apiVersion, kind, namespace, name, uid }: Ref): Ref {
  return namespace === undefined
    ? { apiVersion, kind, name, uid }
    : { apiVersion, kind, namespace, name, uid };
}

export function compareText(a: string, b: string): number {
  return a < b ? -1 : a > b ? 1 : 0;
}

export function compareRefs(a: Ref, b: Ref): number {
  return (
    compareText(a.kind, b.kind) ||
    compareText(a.namespace ?? '', b.namespace ?? '') ||
    compareText(a.name, b.name) ||
    compareText(a.uid, b.uid)
  );
}
