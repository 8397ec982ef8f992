import { call } from '@/components/data/api';
import type { AuditEntry } from '@/lib/model/actions/audit';
import type { Result } from '@/lib/model/actions/plan';
import { auditEndpoint } from '@/lib/model/api/audit';

const POLL_MS = 500;
const POLLS = 40;

async function entriesOf(batch: string, cursor?: string): Promise<AuditEntry[]> {
  const { items, next } = await call(auditEndpoint, { query: { batch, cursor, limit: 1000 } });
  return next === undefined ? items : [...items, ...(await entriesOf(batch, next))];
}

/** The writes of an action whose answer was closed, from the audit log, once those that were under way have ended. */
export async function finishedWrites(batch: string): Promise<(Result & { step: number })[]> {
  let entries: AuditEntry[] = [];
  for (let poll = 0, count = -1; poll < POLLS; poll += 1) {
    entries = await entriesOf(batch);
    if (entries.length === count && entries.every(({ outcome }) => outcome)) break;
    count = entries.length;
    await new Promise((resolve) => setTimeout(resolve, POLL_MS));
  }
  return entries.map(({ object, runbook, outcome = 'unknown', message = 'It is still under way.' }) => ({
    step: (runbook?.step ?? 1) - 1,
    uid: object.uid,
    object,
    outcome,
    message,
  }));
}
