import { isoTime } from '@/lib/graph/context';
import type { Election } from '@/lib/model/controllers/acquaintance';
import type { Ref } from '@/lib/model/objects/ref';
import type { Sentence } from '@/lib/model/text/sentence';
import type { Evidence } from '@/lib/model/controllers/verdict';

export type { Election };

/** A program that may remove finalizers: an installed workload, or what is left of one. Plain data, so that it can be compared. */
export interface Controller {
  /** Its workload or, failing that, its Lease, ServiceAccount or binding. */
  object: Ref;
  /** `external`: a User, a Group, or an account that is used by no workload in sight. `unseen`: its Pods have not been read. */
  state: 'running' | 'down' | 'gone' | 'external' | 'unseen';
  /** The names of its containers, commands and images. */
  programs: string[];
  /** The subject that it acts as. */
  account?: string;
  elections: Election[];
  evidence: Evidence[];
  createdAt?: number;
  ownerUid?: string;
  /** It was not running after this moment. */
  stoppedAt?: number;
  /** For one that is gone: what shows that it was here. `fresh` may be the middle of a reinstall. */
  trace?: 'firm' | 'fresh';
}

export function keyOf({ object }: Pick<Controller, 'object'>): string {
  return `${object.kind}/${object.namespace ?? ''}/${object.name}`;
}

export function isInstalled({ state }: Controller): boolean {
  return state === 'running' || state === 'down';
}

export function at(moment: number | undefined, sentence: Sentence): Evidence {
  return moment === undefined ? sentence : { ...sentence, at: isoTime(moment) };
}
