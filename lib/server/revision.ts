import { hash } from 'node:crypto';
import type { Diagnosed } from '@/lib/diagnosis/diagnosis';
import { byIdentity } from '@/lib/model/by-identity';

/** A short digest of a value. Replicas agree on it, so a stream can resume on any of them. */
export function revisionOf(value: unknown): string {
  return hash('sha256', JSON.stringify([value]), 'base64url').slice(0, 12);
}

export const revisionOfFinding = byIdentity(({ finding }: Diagnosed) => revisionOf(finding));
