import { ApiError, unlessGone } from '../../cluster/api';
import type { ControlPlane } from '../../cluster/control-plane';
import { type KubeObject, NO_SUCH_UID, ref, type Reference } from '../../cluster/objects';
import type { Stage } from '../../cluster/stage';
import { HOLD } from '../operator';
import { Dice } from './dice';
import { FURNISHINGS, type Room } from './furnishings';
import { POLICIES } from './random-action';

/** For the worlds that have none of their own, and for references across namespaces. */
export const NAMESPACES = ['worlds', 'worlds-elsewhere'];

const UNSERVED = 'v1beta9';
const SPOILERS: Partial<Reference>[] = [
  { apiVersion: UNSERVED },
  { apiVersion: UNSERVED },
  { name: 'misnamed' },
  { uid: NO_SUCH_UID },
];

/** The index of the world that an object belongs to, whoever made it. An IPAddress tells by its Service. */
export function worldOf({ metadata, spec }: KubeObject): number {
  const parent = spec?.parentRef as { namespace?: string } | undefined;
  return Number(/\bw(\d+)\b/.exec([metadata.namespace, metadata.name, parent?.namespace].join(' '))?.[1]);
}

/** A few objects with random references and finalizers, which no other world refers to. */
export class RandomWorld implements Room {
  readonly dice: Dice;
  readonly s: Stage;
  private readonly name: string;
  private readonly objects: KubeObject[] = [];
  /** Looked up early, since a custom kind may be collected with its CRD. */
  private readonly paths = new Map<KubeObject, string>();
  private readonly nodes = new Map<string, KubeObject>();
  /** What finishes each object once all exist, as it may be collected from then on. */
  private readonly touches: (() => Promise<unknown>)[] = [];

  constructor(
    cluster: ControlPlane,
    seed: string,
    readonly index: number,
  ) {
    this.dice = new Dice(`${seed} ${index}`);
    this.name = `w${index}`;
    this.s = cluster.in(this.dice.percent(65) ? this.name : NAMESPACES[0]!);
  }

  async build(): Promise<void> {
    const { dice } = this;
    const isFurnished = this.s.namespace === this.name;
    if (isFurnished) await this.furnish();
    for (let count = isFurnished ? 2 + dice.below(4) : 5 + dice.below(7); count > 0; count -= 1)
      await this.addPlainObject();
    for (const object of this.objects) this.paths.set(object, await this.s.path(object));
    for (const touch of this.touches) await touch().catch(unlessGone);
    if (isFurnished && dice.percent(25)) await this.addDeadWebhook();
  }

  /** Half of the worlds are in the middle of a deletion when the action comes. */
  async beginDeletion(): Promise<void> {
    const { dice } = this;
    if (dice.percent(50)) return;
    const victims = this.objects.filter(({ kind }) => kind !== 'Namespace').slice(0, 5);
    await this.delete(dice.pick(victims), dice.pick(POLICIES));
  }

  /** Makes it likely that some deletion hangs, as often as not the namespace's. */
  async getStuck(): Promise<void> {
    const { dice, objects } = this;
    await this.delete(dice.pick(objects.slice(1)), 'Foreground');
    await this.delete(dice.percent(60) ? objects[0]! : dice.pick(objects), dice.pick(POLICIES));
  }

  private async delete(victim: KubeObject, policy: (typeof POLICIES)[number]): Promise<void> {
    const body = { propagationPolicy: policy };
    await this.s.api.request('DELETE', this.paths.get(victim)!, { body }).catch((error: unknown) => {
      if (!(error instanceof ApiError && error.message.includes('failed calling webhook'))) unlessGone(error);
    });
  }

  async node(ready: 'True' | 'Unknown'): Promise<KubeObject> {
    const name = `${this.name}-${ready === 'True' ? 'live' : 'dead'}`;
    if (!this.nodes.has(name)) this.nodes.set(name, await this.s.node(name, ready, { labels: { name } }));
    return this.nodes.get(name)!;
  }

  async schedule(pod: KubeObject): Promise<void> {
    const ready = this.dice.pick(['True', 'True', 'True', 'Unknown', 'Unknown', undefined] as const);
    if (!ready) return;
    await this.s.bind(pod, await this.node(ready));
    if (this.dice.percent(70)) await this.s.reportPod(pod, 'ready');
  }

  private async furnish(): Promise<void> {
    const { dice, objects, s } = this;
    objects.push(await s.createNamespace());
    for (const furnishing of new Set(
      Array.from({ length: 1 + dice.below(3) }, () => dice.pick(FURNISHINGS)),
    )) {
      for (const made of await furnishing(this)) {
        objects.push(made);
        if (dice.percent(15)) this.touches.push(() => s.addFinalizer(made, HOLD, 'kubectl-patch'));
        if (dice.percent(45)) this.touches.push(() => this.addOwner(made));
      }
    }
  }

  private async addPlainObject(): Promise<void> {
    const { dice, objects, s } = this;
    const name = `${this.name}-${objects.length}`;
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
      ? s.make('node.k8s.io/v1', 'RuntimeClass', name, metadata, { handler: 'none' })
      : s[dice.pick(['configMap', 'secret'] as const)](name, metadata));
    objects.push(made);
    if (dice.percent(15)) this.touches.push(() => this.addOwner(made));
  }

  /** Any object, itself and later ones included: that makes the cycles. */
  private async addOwner(dependent: KubeObject): Promise<void> {
    const added = this.referenceTo(this.dice.pick(this.objects));
    const { ownerReferences = [] } = dependent.metadata;
    if (!ownerReferences.some(({ uid }) => uid === added.uid))
      await this.s.setOwners(dependent, [...ownerReferences, added]);
  }

  private async addDeadWebhook(): Promise<void> {
    const { dice, s } = this;
    const victim = dice.pick(this.objects.filter(({ metadata }) => metadata.namespace === this.name));
    if (!victim) return;
    const { plural } = await s.api.resource(victim);
    const group = victim.apiVersion.split('/').at(-2) ?? '';
    await s.deadWebhook(group, plural, ...dice.pick([['UPDATE'], ['DELETE'], ['UPDATE', 'DELETE']] as const));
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

/** Controllers retry a refusal with growing pauses, so it may be minutes before they notice that it has ended. */
export function causesBackOff({ kind, metadata: { ownerReferences = [] } }: KubeObject): boolean {
  return (
    kind === 'ValidatingWebhookConfiguration' ||
    (ownerReferences.length > 1 && ownerReferences.some(({ apiVersion }) => apiVersion === UNSERVED))
  );
}
