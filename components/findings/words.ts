import type { Tone } from '@/components/ui/badge';
import type { ReferenceState } from '@/lib/model/diagnosis/detail';
import type { FindingType, Severity } from '@/lib/model/diagnosis/finding';

export const FINDING_TYPES: Record<FindingType, string> = {
  'stuck-deletion': 'Stuck deletion',
  'dead-finalizer': 'Will hang when deleted',
  'invalid-owner': 'Invalid owner',
  orphan: 'Orphan',
  stranded: 'Stranded',
  'ownership-lost': 'Ownership lost',
  'controller-fight': 'Controllers fight',
  'collector-stalled': 'Garbage collector stalled',
  'collected-again': 'Collected in a loop',
  'dead-dependency': 'Dead dependency',
  leftover: 'Leftover',
};

export const REFERENCE_STATES: Record<ReferenceState, string> = {
  valid: 'valid',
  gone: 'gone',
  replaced: 'replaced',
  'wrong-name': 'wrong name',
  'wrong-namespace': 'wrong namespace',
  'wrong-scope': 'wrong scope',
  unresolvable: 'not served',
  unknown: 'not seen',
};

export const SEVERITY_TONES: Record<Severity, Tone> = { critical: 'bad', warning: 'warn', info: 'neutral' };
