import { z } from 'zod';

interface Words {
  /** For a badge. */
  label: string;
  /** For a list of findings, where it is why a deletion is stuck. */
  brief?: string;
}

const TABLE = {
  // Why a deletion waits.
  finalizer: { label: 'finalizer' },
  deadlock: { label: 'deadlock', brief: 'Deadlock: owners and dependents wait for each other' },
  'uncollectable-dependent': {
    label: 'never collected',
    brief: 'Waits for a dependent that will never be collected',
  },
  'recreated-dependents': {
    label: 'dependents come back',
    brief: 'A controller keeps recreating its dependents',
  },
  'claim-in-use': { label: 'claim in use', brief: 'A Pod still uses the claim' },
  'volume-bound': { label: 'volume bound', brief: 'A claim is still bound to the volume' },
  'volume-attached': { label: 'volume attached', brief: 'The volume is still attached' },
  'class-in-use': { label: 'class in use', brief: 'Volumes still use the class' },
  'in-use': { label: 'in use', brief: 'Something still uses it' },
  'grace-period': { label: 'grace period' },
  'node-unreachable': { label: 'node unreachable', brief: 'A Node that is not Ready cannot confirm it' },
  kubelet: { label: 'waits for the kubelet', brief: 'No kubelet has confirmed it' },
  'admission-webhook': { label: 'webhook down', brief: 'A dead admission webhook refuses the write' },
  'admission-denied': { label: 'refused by admission', brief: 'A webhook or policy denies the write' },
  'admission-undone': { label: 'undone by admission', brief: 'A mutating webhook puts the finalizer back' },
  'invalid-object': { label: 'fails validation', brief: 'The API server refuses every update as invalid' },
  'conversion-webhook': { label: 'conversion webhook down', brief: 'A conversion webhook is down' },
  'api-service': { label: 'API unavailable', brief: 'An APIService is unavailable' },
  'namespace-gone': { label: 'namespace gone', brief: 'Its namespace no longer exists' },
  'namespace-controller': {
    label: 'namespace controller',
    brief: 'The namespace controller is not finishing',
  },
  'collector-stalled': { label: 'collector stalled', brief: 'The garbage collector has not acted' },
  'in-progress': { label: 'in progress' },
  unseen: { label: 'out of sight' },
  // Why an object is in another type of finding.
  'invalid-reference': { label: 'invalid reference' },
  'missing-owner': { label: 'no owner' },
  stripped: { label: 'stripped by an update' },
  'collected-again': { label: 'collected in a loop' },
  'service-gone': { label: 'Service gone' },
  'manager-gone': { label: 'what managed it is gone' },
  'volume-released': { label: 'volume released' },
  'stateful-set-gone': { label: 'StatefulSet gone' },
  'account-gone': { label: 'ServiceAccount gone' },
  'controller-gone': { label: 'controller gone' },
  fight: { label: 'writes undone' },
};

export type Reason = keyof typeof TABLE;
export const REASONS: Record<Reason, Words> = TABLE;
export const reasonSchema = z.enum(Object.keys(TABLE) as [Reason, ...Reason[]]);
