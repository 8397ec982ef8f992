import type { Detail } from '@/lib/model/diagnosis/detail';
import type { FindingType } from '@/lib/model/diagnosis/finding';
import { MAX_TITLE_LENGTH } from '@/lib/model/history/incident';

const TROUBLES: Record<FindingType, string> = {
  'stuck-deletion': 'will not delete',
  'dead-finalizer': 'has a dead finalizer',
  'invalid-owner': 'has an invalid owner reference',
  orphan: 'is orphaned',
  stranded: 'is stranded',
  'ownership-lost': 'lost its owners or finalizers',
  'controller-fight': 'is fought over',
  'collector-stalled': 'waits for a stalled garbage collector',
  'collected-again': 'is collected in a loop',
  leftover: 'was left behind',
  'dead-dependency': 'calls a Service that is gone',
};

/** Every reader gets the title as it is, so it names no object but the one that they all may see. */
export function titleFor({ object, findings: [worst] }: Detail): string {
  return [object.kind, object.name, ...(worst ? [TROUBLES[worst.type]] : [])]
    .join(' ')
    .slice(0, MAX_TITLE_LENGTH);
}
