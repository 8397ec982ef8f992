import type { Action } from '@/lib/model/action';
import { ApiError } from '../../cluster/api';
import type { ControlPlane } from '../../cluster/control-plane';
import { type KubeObject, NO_SUCH_UID, ref, type Reference } from '../../cluster/objects';
import { Dice } from './dice';

export const NAMESPACES = ['graphs', 'graphs-elsewhere'];
/** All that a graph can hold, or that Kubernetes adds to a namespace. */
export const TYPES = ['configmaps', 'secrets', 'runtimeclasses', 'namespaces', 'serviceaccounts'];

const HOLD = 'example.com/hold';
const POLICIES = ['Background', 'Foreground', 'Foreground', 'Orphan'] as const;
const UNSERVED = 'v1beta9';

const SPOILERS: Partial<Reference>[] = [
  { apiVersion: UNSERVED },
  { apiVersion: UNSERVED },
  { name: 'misnamed' },
  { uid: NO_SUCH_UID },
];

/** Some objects are collected while their graph is still being built. */
function unlessGone(error: unknown): void {
  if (!(error instanceof ApiError && error.status === 404)) throw error;
}

/** A few objects with random references and finalizers, which no other graph refers to. */
export class RandomGraph {
  readonly objects: KubeObject[] = [];
  private readonly dice: Dice;
  /** One graph in ten has a namespace to itself, which an action may delete. */
  readonly ownNamespace?: string;

  constructor(
    private readonly cluster: ControlPlane,
    seed: string,
    readonly index: number,
  ) {
    this.dice = new Dice(`${seed} ${index}`);
    this.ownNamespace = this.dice.percent(10) ? `graph-${index}` : undefined;
  }

  async build(): Promise<void> {
    const { dice, objects } = this;
    const stage = this.cluster.in(this.ownNamespace ?? NAMESPACES[0]!);
    if (this.ownNamespace) objects.push(await stage.createNamespace());
    const backEdges: (() => Promise<unknown>)[] = [];
    for (let count = 5 + dice.below(7); count > 0; count -= 1) {
      const name = `g${this.index}-${objects.length}`;
      const isClusterScoped = dice.percent(objects.length < 2 ? 35 : 8);
      const ownerCount = objects.length === 0 ? 0 : dice.pick([0, 1, 1, 1, 1, 1, 2, 2, 3]);
      const owners = new Set(Array.from({ length: ownerCount }, () => dice.pick(objects)));
      const metadata = {
        namespace: isClusterScoped || !dice.percent(3) ? undefined : NAMESPACES[1],
        ownerReferences: [...owners].map((owner) => this.referenceTo(owner)),
        finalizers: [
          ...(dice.percent(25) ? [HOLD] : []),
          ...(dice.percent(6) ? [dice.pick(['orphan', 'foregroundDeletion'])] : []),
        ],
      };
      const made = await (isClusterScoped
        ? stage.make('node.k8s.io/v1', 'RuntimeClass', name, metadata, { handler: 'none' })
        : stage[dice.pick(['configMap', 'secret'] as const)](name, metadata));
      objects.push(made);
      if (!dice.percent(15)) continue;
      // To any object, itself and later ones included: that makes the cycles.
      backEdges.push(() => {
        const added = this.referenceTo(dice.pick(objects));
        return stage.setOwners(made, [
          ...metadata.ownerReferences.filter(({ uid }) => uid !== added.uid),
          added,
        ]);
      });
    }
    for (const addEdge of backEdges) await addEdge().catch(unlessGone);
  }

  /** Half of the graphs are in the middle of a deletion when the action comes. */
  async beginDeletion(): Promise<void> {
    const { dice } = this;
    if (dice.percent(50)) return;
    const victim = dice.pick(this.objects.filter(({ kind }) => kind !== 'Namespace').slice(0, 4));
    await this.cluster.in('').delete(victim, dice.pick(POLICIES)).catch(unlessGone);
  }

  /** Nothing if the type that was thrown has no object to act on. */
  throwAction(present: KubeObject[]): Action | undefined {
    const { dice } = this;
    const uidsOf = (...targets: KubeObject[]) => [...new Set(targets.map(({ metadata }) => metadata.uid))];
    const type = dice.pick([
      'delete',
      'delete',
      'delete',
      'remove-finalizer',
      'remove-finalizer',
      'release',
      'unblock',
      'adopt',
    ] as const);
    if (type === 'delete') {
      // The more an object owns, the likelier it is to be picked.
      const named = present.flatMap(({ metadata }) => metadata.ownerReferences ?? []);
      const owners = named.flatMap(({ uid }) => present.find(({ metadata }) => metadata.uid === uid) ?? []);
      const target = dice.pick([...present, ...owners, ...owners]);
      const uids = dice.percent(10) ? uidsOf(target, dice.pick(present)) : uidsOf(target);
      return { type, uids, propagation: dice.pick(POLICIES) };
    }
    if (type === 'remove-finalizer') {
      const held = present.filter(
        ({ metadata }) => metadata.deletionTimestamp && metadata.finalizers?.includes(HOLD),
      );
      if (held.length === 0) return undefined;
      return { type, uids: dice.percent(25) ? uidsOf(...held) : uidsOf(dice.pick(held)), finalizer: HOLD };
    }
    const target = dice.pick(present);
    const { ownerReferences = [] } = target.metadata;
    const existing = ownerReferences.length > 0 ? dice.pick(ownerReferences).uid : undefined;
    if (type !== 'adopt') return existing ? { type, uids: uidsOf(target), ownerUid: existing } : undefined;
    const flags = { controller: dice.percent(30), blockOwnerDeletion: dice.percent(50) };
    const replaces = dice.percent(30) ? existing : undefined;
    return { type, uids: uidsOf(target), ownerUid: dice.pick(present).metadata.uid, ...flags, replaces };
  }

  private referenceTo(owner: KubeObject): Reference {
    const { dice } = this;
    const spelling = dice.percent(4) ? { kind: owner.kind.toLowerCase() } : {};
    return ref(owner, {
      blockOwnerDeletion: dice.percent(65),
      ...spelling,
      ...(dice.percent(9) && dice.pick(SPOILERS)),
    });
  }
}

/** The collector retries it with growing pauses, so it may be minutes before it notices that the shield has gone. */
export function isShielded({ metadata: { ownerReferences = [] } }: KubeObject): boolean {
  return ownerReferences.length > 1 && ownerReferences.some(({ apiVersion }) => apiVersion === UNSERVED);
}
