import type { IncomingMessage } from 'node:http';
import { Problem } from '@/lib/model/errors/problem';
import type { Caller } from '@/lib/model/access/viewer';

/** A user as a proxy or a provider names them. */
export interface Claimed {
  user: string;
  groups: string[];
  /** When the sign-in ends, in milliseconds since the epoch. */
  expiresAt?: number;
}

/** Finds who sent a request. It has nobody to name if they have not signed in. */
export type Authenticate = (request: IncomingMessage) => Claimed | undefined | Promise<Claimed | undefined>;

export interface Naming {
  userPrefix?: string;
  groupPrefix?: string;
  adminGroup?: string[];
}

/** A header loses the spaces at its ends, so " system:masters" would arrive as the real thing. */
function isSafe(name: string, prefix: string): boolean {
  return [name, prefix + name].every(
    (form) => form !== '' && form === form.trim() && !form.startsWith('system:') && !/\p{Cc}/u.test(form),
  );
}

/** Names that Kubernetes keeps for itself never come from outside: such a user is refused, such a group dropped. */
export function callerOf(claimed: Claimed, naming: Naming): Caller {
  const { userPrefix = '', groupPrefix = '', adminGroup = [] } = naming;
  if (!isSafe(claimed.user, userPrefix)) {
    throw new Problem(403, `The user name ${JSON.stringify(claimed.user)} is reserved or malformed.`);
  }
  const groups = [...new Set(claimed.groups)]
    .filter((group) => isSafe(group, groupPrefix))
    .map((group) => groupPrefix + group)
    .sort();
  return {
    identity: { user: userPrefix + claimed.user, groups },
    admin: groups.some((group) => adminGroup.includes(group)),
  };
}
