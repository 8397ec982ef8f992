import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { AuditIntent } from '@/lib/model/actions/audit';
import type { Change } from '@/lib/model/history/change';
import { type IncidentFile, incidentHeaderSchema } from '@/lib/model/history/incident';
import type { Ref } from '@/lib/model/objects/ref';
import { code, say } from '@/lib/model/text/sentence';

/** Written by the first release. Never change these files: add the next version's beside them. */
export const VERSION_1 = {
  incidentFile: join(import.meta.dirname, 'incident-v1.json'),
  database: join(import.meta.dirname, 'database-v1.sql'),
};

export const VERSION_2 = { database: join(import.meta.dirname, 'database-v2.sql') };
export const VERSION_3 = { database: join(import.meta.dirname, 'database-v3.sql') };
export const VERSION_4 = { database: join(import.meta.dirname, 'database-v4.sql') };
export const VERSION_5 = { database: join(import.meta.dirname, 'database-v5.sql') };

export const CLUSTER = { name: 'prod-eu', uid: 'uid-of-kube-system' };
const FINALIZER = 'db.example.com/cleanup';

export function incidentFile(): IncidentFile {
  return JSON.parse(readFileSync(VERSION_1.incidentFile, 'utf8'));
}

/** The incident of the version 1 files, as storage takes it. */
export function incident(title?: string, notes?: string) {
  const file = incidentFile();
  return {
    owner: 'author',
    title: title ?? file.title,
    notes: notes ?? file.notes,
    header: incidentHeaderSchema.parse(file),
    scene: file.scene,
    importedActions: file.actions,
  };
}

export function configMap(name: string, namespace = 'shop'): Ref {
  return { apiVersion: 'v1', kind: 'ConfigMap', namespace, name, uid: `uid-${name}` };
}

export function removal(object: Ref, changes: Partial<AuditIntent> = {}) {
  const intent: AuditIntent = {
    batch: 'batch',
    user: 'operator',
    action: { type: 'remove-finalizer', finalizer: FINALIZER },
    description: say`Remove finalizer ${code(FINALIZER)} from ${object}`,
    object,
    confirmation: 'none',
    before: { owners: [], finalizers: [FINALIZER], terminating: true },
    ...changes,
  };
  const ownWrites = [{ uid: object.uid, at: Date.now(), finalizer: FINALIZER }];
  return { cluster: CLUSTER, clusterKey: CLUSTER.uid, intent, ownWrites };
}

export function stripping(name: string, version: number, at = Date.now()): Change {
  return { object: configMap(name), resourceVersion: String(version), at, finalizersRemoved: [FINALIZER] };
}
