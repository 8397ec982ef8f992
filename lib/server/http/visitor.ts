import type { IncomingMessage } from 'node:http';
import { Problem } from '@/lib/model/errors/problem';
import type { Caller } from '@/lib/model/access/viewer';

const HEADER = 'x-ownerscope-visitor';

/** What the handler chain learnt from a request's socket and credentials, which a route cannot see. */
export interface Visitor {
  caller: Caller;
  /** Whom limits are counted against: the user or, without one, the peer's address. */
  client: string;
  /** When their sign-in ends. */
  expiresAt?: number;
}

/** Overwrites whatever the client sent under this name. */
export function stampVisitor(request: IncomingMessage, visitor: Visitor): void {
  request.headers[HEADER] = Buffer.from(JSON.stringify(visitor)).toString('base64url');
}

export function visitorOf(request: Request): Visitor {
  const stamp = request.headers.get(HEADER);
  if (!stamp) throw new Problem(401, 'This request did not pass through sign-in.');
  return JSON.parse(Buffer.from(stamp, 'base64url').toString()) as Visitor;
}
