import type { Diagnosis } from '@/lib/diagnosis/diagnosis';
import type { FindingType } from '@/lib/model/diagnosis/finding';

/** The UIDs in each finding of a type. */
export function foundBy({ diagnosis }: { diagnosis: Diagnosis }, type: FindingType = 'leftover') {
  return diagnosis
    .findings()
    .filter(({ finding }) => finding.type === type)
    .map(({ affected }) => affected.map(({ uid }) => uid));
}

export function causeOn({ diagnosis }: { diagnosis: Diagnosis }, uid: string) {
  return diagnosis
    .detail(uid)!
    .findings.find(({ type }) => type === 'leftover' || type === 'dead-dependency')!.causes[0]!;
}
