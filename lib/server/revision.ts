import { hash } from 'node:crypto';

/** A short digest of a value. Replicas agree on it, so a stream can resume on any of them. */
export function revisionOf(value: unknown): string {
  return hash('sha256', JSON.stringify([value]), 'base64url').slice(0, 12);
}

/** Computes once for each object, and forgets it with the object. */
export function byIdentity<Key extends object, Value>(compute: (key: Key) => Value): (key: Key) => Value {
  const values = new WeakMap<Key, Value>();
  return (key) => {
    if (!values.has(key)) values.set(key, compute(key));
    return values.get(key) as Value;
  };
}
