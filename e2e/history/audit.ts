import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { ControlPlane } from '../cluster/control-plane';

const AUDIT_LOG = 'audit.log';

/** Has the API server write its audit log, under the policy that the manual gives. */
export const AUDIT_FLAGS = [
  `--audit-policy-file=${join(import.meta.dirname, '../../deploy/audit-policy.yaml')}`,
  `--audit-log-path=${AUDIT_LOG}`,
];

export interface AuditEvent {
  verb: string;
  requestURI: string;
  userAgent: string;
  objectRef: { resource: string; namespace?: string; name?: string };
  responseStatus: { code: number };
  requestReceivedTimestamp: string;
}

export function auditLogOf({ dir }: ControlPlane): string {
  return join(dir, AUDIT_LOG);
}

/** The deletions that were carried out, read apart from the product. */
export function auditedDeletions(cluster: ControlPlane): AuditEvent[] {
  const lines = readFileSync(auditLogOf(cluster), 'utf8').split('\n').slice(0, -1);
  return lines
    .map((line): AuditEvent => JSON.parse(line))
    .filter(({ responseStatus, requestURI }) => responseStatus.code < 300 && !requestURI.includes('dryRun'));
}
