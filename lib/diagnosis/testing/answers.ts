import type { Diagnosis } from '@/lib/diagnosis/diagnosis';

/** What diagnosis says of objects, in short lines that a test can state whole. */
export function answersIn<Item>(diagnosis: Diagnosis, uidOf: (object: Item) => string) {
  const detail = (object: Item) => diagnosis.detail(uidOf(object));
  const line = ({ reason, object }: { reason: string; object: { kind: string; name: string } }) =>
    `${reason} ${object.kind}/${object.name}`;
  return {
    detail,
    /** `reason Kind/name` for each cause, once it is stuck. */
    stuckOn: (object: Item) => {
      const deletion = detail(object)?.deletion;
      return deletion?.state === 'stuck' ? deletion.causes.map(line) : deletion?.state;
    },
    next: (object: Item) => detail(object)?.deletion?.next.map(line),
    /** `verdict basis` for each finalizer. */
    verdicts: (object: Item) => detail(object)?.finalizers.map(({ verdict, basis }) => `${verdict} ${basis}`),
    findings: (object: Item) => detail(object)?.findings.map(({ type }) => type),
  };
}
