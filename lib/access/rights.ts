import { hash } from 'node:crypto';
import { type KindInfo, NAMESPACE, pluralOf } from '@/lib/model/objects/kinds';
import { apiGroupOf, type GroupKind, groupKindOf, type Ref } from '@/lib/model/objects/ref';
import type { Viewer } from '@/lib/model/access/viewer';
import type { ResourceAttributes } from './reviews';

/** One kind in one namespace or, without one, across the cluster. For a Namespace, `namespace` is its own name. */
export interface Scope {
  groupKind: GroupKind;
  namespace?: string;
}

export function scopeOf(object: Ref): Scope {
  const groupKind = groupKindOf(object);
  return { groupKind, namespace: groupKind === NAMESPACE ? object.name : object.namespace };
}

export interface Authorizer {
  ask(question: ResourceAttributes): Promise<boolean>;
  kind(groupKind: GroupKind): KindInfo | undefined;
  /** False where the user can be taken to have no right of that namespace's own, which saves asking kind by kind. */
  mayHaveRightsIn(namespace: string): Promise<boolean>;
}

const keyOf = (groupKind: GroupKind, namespace = ''): string => `${groupKind}|${namespace}`;

/**
 * What one user may see, learnt scope by scope and never revised: so keep it for seconds only.
 * To see an object is to be allowed to list its kind where it is. What has not been learnt is not seen.
 */
export class Rights implements Pick<Viewer, 'sees' | 'seesKind'> {
  readonly restricted = true;
  private readonly known = new Map<string, boolean>();
  private readonly asking = new Map<string, Promise<boolean>>();
  private digest?: string;

  constructor(private readonly authorizer: Authorizer) {}

  readonly seesKind = (groupKind: GroupKind, namespace?: string): boolean =>
    this.known.get(keyOf(groupKind)) === true || this.known.get(keyOf(groupKind, namespace)) === true;

  readonly sees = (object: Ref): boolean => {
    const { groupKind, namespace } = scopeOf(object);
    return this.seesKind(groupKind, namespace);
  };

  seesNothing(): boolean {
    return !this.known.values().some(Boolean);
  }

  /** Equal for those who see the same. */
  revision(): string {
    this.digest ??= hash(
      'sha256',
      [...this.known]
        .flatMap(([key, allowed]) => (allowed ? key : []))
        .sort()
        .join(),
      'base64url',
    );
    return this.digest;
  }

  async learn(scopes: Iterable<Scope>): Promise<void> {
    const lessons: Promise<boolean>[] = [];
    for (const scope of scopes) {
      if (!this.known.has(keyOf(scope.groupKind, scope.namespace))) lessons.push(this.allows(scope));
    }
    await Promise.all(lessons);
  }

  private allows(scope: Scope): Promise<boolean> {
    const key = keyOf(scope.groupKind, scope.namespace);
    const known = this.known.get(key);
    if (known !== undefined) return Promise.resolve(known);
    const pending =
      this.asking.get(key) ??
      this.decide(scope)
        .then((allowed) => {
          this.known.set(key, allowed);
          if (allowed) this.digest = undefined;
          return allowed;
        })
        .finally(() => this.asking.delete(key));
    this.asking.set(key, pending);
    return pending;
  }

  private async decide({ groupKind, namespace }: Scope): Promise<boolean> {
    // A kind that is no longer served still has its rules.
    const resource = pluralOf(groupKind, this.authorizer.kind(groupKind));
    const question: ResourceAttributes = { verb: 'list', group: apiGroupOf(groupKind), resource, namespace };
    if (namespace === undefined) return this.authorizer.ask(question);
    if (await this.allows({ groupKind })) return true;
    if (!(await this.authorizer.mayHaveRightsIn(namespace))) return false;
    return this.authorizer.ask(
      groupKind === NAMESPACE ? { ...question, verb: 'get', name: namespace } : question,
    );
  }
}
