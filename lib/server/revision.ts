import { hash } from 'node:crypto';

/** A short digest of a value. Replicas agree on it, so a stream can resume on any of them. */
export function revisionOf(value: unknown): string {
  return hash('sha256', JSON.stringify([value]), 'base64url').slice(0, 12);
}
