import { lruOf } from '@/lib/model/lru';
import { factsOf, type Subject } from '@/lib/model/objects/facts';
import { type KindInfo, NAMESPACE, POD, ROLE_BINDING } from '@/lib/model/objects/kinds';
import type { ObjectRecord } from '@/lib/model/objects/record';
import type { GroupKind } from '@/lib/model/objects/ref';
import type { Identity } from '@/lib/model/access/viewer';
import type { ResourceAttributes, Review } from './reviews';
import { Rights, type Scope, scopeOf } from './rights';

/** With a stream's heartbeat on top, a revoked right still ends well within a minute. */
const RIGHTS_TTL = 20_000;
/** A probe only decides whether to ask, so an old one can delay a grant but never prolong it. */
const PROBE_TTL = 5 * 60_000;
const MAX_USERS = 1000;
const EVERYTHING: ResourceAttributes = { verb: 'list', group: '*', resource: '*' };

/** What the gate needs of the graph. */
export interface Census {
  census(): Iterable<Scope>;
  kind(groupKind: GroupKind): KindInfo | undefined;
  ofKind(groupKind: GroupKind, namespace?: string): ObjectRecord[];
  isLive(groupKind: GroupKind, namespace?: string): boolean;
}

function isSubject({ user, groups }: Identity, { kind, name, namespace = '' }: Subject): boolean {
  if (kind === 'ServiceAccount') return user === `system:serviceaccount:${namespace}:${name}`;
  if (kind === 'User') return name === user;
  return kind === 'Group' && (groups.includes(name) || name === 'system:authenticated');
}

/** Keeps each user's rights in one cluster for a few seconds. The API server decides every one of them. */
export class Gate {
  private readonly byUser = lruOf<Promise<Rights | undefined>>(MAX_USERS, { ttl: RIGHTS_TTL });
  private readonly probes = lruOf<boolean>(100 * MAX_USERS, { ttl: PROBE_TTL });

  constructor(
    private readonly review: Review,
    private readonly inventory: Census,
  ) {}

  /** Their rights to all that is in the graph now, or nothing if they may list everything. */
  async restrictionOf(identity: Identity): Promise<Rights | undefined> {
    const key = JSON.stringify(identity);
    let pending = this.byUser.get(key);
    if (!pending) {
      pending = this.begin(identity);
      this.byUser.set(key, pending);
      pending.catch(() => this.byUser.delete(key));
    }
    const rights = await pending;
    await rights?.learn(this.occupiedScopes());
    return rights;
  }

  private *occupiedScopes(): Iterable<Scope> {
    yield* this.inventory.census();
    yield* this.inventory.ofKind(NAMESPACE).map(scopeOf);
  }

  private async begin(identity: Identity): Promise<Rights | undefined> {
    if (await this.review(identity, EVERYTHING)) return undefined;
    const footholds = new Map<string, Promise<boolean>>();
    const rights: Rights = new Rights({
      ask: (question) => this.review(identity, question),
      kind: (groupKind) => this.inventory.kind(groupKind),
      mayHaveRightsIn: (namespace) => {
        const foothold = footholds.get(namespace) ?? this.hasFoothold(identity, namespace, rights);
        footholds.set(namespace, foothold);
        foothold.catch(() => footholds.delete(namespace));
        return foothold;
      },
    });
    return rights;
  }

  /** RBAC grants within a namespace only by a RoleBinding there. Any other authorizer shows in the right to list Pods. */
  private async hasFoothold(identity: Identity, namespace: string, rights: Rights): Promise<boolean> {
    const names = (binding: ObjectRecord): boolean =>
      factsOf(binding, 'binding')?.subjects.some((subject) => isSubject(identity, subject)) ?? true;
    if (!this.inventory.isLive(ROLE_BINDING, namespace)) return true;
    if (this.inventory.ofKind(ROLE_BINDING, namespace).some(names)) return true;
    await rights.learn([{ groupKind: POD }]);
    if (rights.seesKind(POD)) return false;
    const key = JSON.stringify([identity, namespace]);
    const listsPods =
      this.probes.get(key) ??
      (await this.review(identity, { verb: 'list', group: '', resource: 'pods', namespace }));
    if (!this.probes.has(key)) this.probes.set(key, listsPods);
    return listsPods;
  }
}
