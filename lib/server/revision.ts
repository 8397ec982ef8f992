import { hash } from 'node:crypto';
import type { Diagnosed } from '@/lib/diagnosis/diagnosis';
import { byIdentity } from '@/lib/model/by-identity';

/** A short digest of a value. Replicas agree on it, so a stream can resume on any of them. */
export function revisionOf(value: unknown): string {
  return hash('sha256', JSON.stringify([value]), 'base64url').slice(0, 12);
}

/** A finding lists only its first objects, and a filter may have it led by any. */
export const revisionOfFinding = byIdentity(({ finding, affected }: Diagnosed) =>
  revisionOf([finding, affected.map(({ uid }) => uid)]),
);
