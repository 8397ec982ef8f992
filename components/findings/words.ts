import type { Tone } from '@/components/ui/badge';
import type { ReferenceState } from '@/lib/model/detail';
import type { FindingType, Reason, Severity } from '@/lib/model/finding';

export const FINDING_TYPES: Record<FindingType, string> = {
  'stuck-deletion': 'Stuck deletion',
  'dead-finalizer': 'Will hang when deleted',
  'invalid-owner': 'Invalid owner',
  orphan: 'Orphan',
  stranded: 'Stranded',
  'ownership-lost': 'Ownership lost',
  'controller-fight': 'Controllers fight',
  'collector-stalled': 'Garbage collector stalled',
};

export const REASONS: Record<Reason, string> = {
  finalizer: 'finalizer',
  deadlock: 'deadlock',
  'uncollectable-dependent': 'never collected',
  'recreated-dependents': 'dependents come back',
  'claim-in-use': 'claim in use',
  'volume-bound': 'volume bound',
  'volume-attached': 'volume attached',
  'class-in-use': 'class in use',
  'grace-period': 'grace period',
  'node-unreachable': 'node unreachable',
  kubelet: 'waits for the kubelet',
  'admission-webhook': 'webhook down',
  'admission-denied': 'refused by admission',
  'conversion-webhook': 'conversion webhook down',
  'api-service': 'API unavailable',
  'namespace-gone': 'namespace gone',
  'namespace-controller': 'namespace controller',
  'collector-stalled': 'collector stalled',
  'in-progress': 'in progress',
  unseen: 'out of sight',
  'invalid-reference': 'invalid reference',
  'missing-owner': 'no owner',
  stripped: 'stripped by an update',
  fight: 'writes undone',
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
