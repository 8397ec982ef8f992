import type { z } from 'zod';
import type { GroupKind, Ref } from '@/lib/model/objects/ref';

/** A signed-in user as the cluster knows them, prefixes included. Writes impersonate it. */
export interface Identity {
  user: string;
  groups: string[];
  /** These two come with a token. An authorizer may narrow its rights by them, so they go wherever the name goes. */
  uid?: string;
  extra?: Record<string, string[]>;
}

/** Who is asking. */
export interface Caller {
  /** Absent without sign-in, when the server acts with its own credentials. */
  identity?: Identity;
  /** In an admin group, as everyone is without sign-in. It opens incidents and the audit log, never a cluster. */
  admin: boolean;
  /** With a bearer token: the cluster that reviewed it. On any other, the same name is somebody else. */
  cluster?: { name: string; uid?: string };
  /** What the cluster may put before their name, and this server does not. */
  missingPrefix?: string;
}

/** Whom an incident or an upload belongs to. No name from a sign-in has a line break, so none can equal a token's. */
export function accountOf({ identity, cluster }: Caller): string | undefined {
  return identity && cluster
    ? `${identity.user}\n${JSON.stringify([cluster.name, cluster.uid])}`
    : identity?.user;
}

/** A caller, and what they may see of one cluster. Filter lists and counts with it: mentions are redacted afterwards. */
export interface Viewer extends Caller {
  /** False if `sees` is true of everything, so that filtering can be skipped. */
  restricted: boolean;
  /** Exact for objects in the graph. For others it may say no until `review` has been awaited. */
  sees: (object: Ref) => boolean;
  /** Without a namespace: across the whole cluster. */
  seesKind: (groupKind: GroupKind, namespace?: string) => boolean;
  /** Changes when their rights do. */
  revision(): string;
  /** Learns the rights to objects that may have left the graph, such as those of an incident. */
  review(objects: Iterable<Ref>): Promise<void>;
  /** A copy without what they may not see, by what the schema says that each field `reveals`. `known` is shown whatever their rights. */
  redact<Schema extends z.ZodType>(
    schema: Schema,
    answer: z.output<Schema>,
    known?: Ref,
  ): Promise<z.output<Schema>>;
}

/** Sees all that the server's own credentials do. */
export const UNRESTRICTED: Viewer = {
  admin: false,
  restricted: false,
  sees: () => true,
  seesKind: () => true,
  revision: () => '',
  review: () => Promise.resolve(),
  redact: (_, answer) => Promise.resolve(answer),
};
