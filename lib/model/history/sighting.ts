import type { Acceptance } from '@/lib/model/diagnosis/acceptance';
import type { Finding, Severity } from '@/lib/model/diagnosis/finding';
import type { PastFinding } from '@/lib/model/diagnosis/past-finding';

/** An acceptance, and the finding as it was then. */
export interface Terms {
  acceptance: Acceptance;
  severity: Severity;
  /** Digests of the finding's members. */
  members: string[];
}

/** One finding, from when it was first seen until it is resolved. Times are milliseconds since the epoch. */
export interface Sighting {
  id: string;
  finding: PastFinding;
  firstSeen: number;
  /** It was there before Ownerscope could see it, so it is not new. */
  wasThere?: true;
  terms?: Terms;
  /** The link in its notice, once that is queued. */
  toldAs?: string;
  /** When a replica saw that it was over. Any that still has the finding takes this back. */
  overSince?: number;
  resolvedAt?: number;
}

/** One line of a message. */
export interface Notice extends Pick<Finding, 'severity' | 'title'>, Partial<Pick<Finding, 'brief'>> {
  event: 'new' | 'expired' | 'worse' | 'found' | 'resolved';
  /** If all its objects are in one. */
  namespace?: string;
  /** Of its incident or, where none was frozen, of the live view. */
  url: string;
}
