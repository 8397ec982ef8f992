import type { Diagnosis } from '@/lib/diagnosis/diagnosis';
import type { Fetch } from '@/lib/graph/fetched';
import type { GraphView } from '@/lib/graph/view';
import type { ReferenceState } from '@/lib/model/diagnosis/detail';
import type { Health } from '@/lib/model/diagnosis/health';
import type { GraphEdge, GraphNode } from '@/lib/model/diagnosis/neighbourhood';
import { deletionBegan, isTerminating, type ObjectRecord } from '@/lib/model/objects/record';
import { compareRefs, type Ref, refOf } from '@/lib/model/objects/ref';
import type { Viewer } from '@/lib/model/access/viewer';
import { healthOf } from './health';
import { best } from './lists';
import { nodeId } from './node-id';

/** Past this, nothing more is drawn unless the operator asks for it. */
const COMFORTABLE_NODES = 300;
const MAX_NODES = 1000;
const FIRST_REVEAL = 24;
const LATER_REVEALS = 100;
const LISTED_MEMBERS = 100;

export type Card = Extract<GraphNode, { type: 'object' }>;

interface Fold {
  /** Tells this group from the parent's others. */
  key: string;
  members: readonly ObjectRecord[];
  /** A group of this size or less is not folded. */
  loose: number;
  /** Some of the same kind are drawn by themselves. */
  partial?: boolean;
}

/** In the past: how many of them have gone since. */
export function countGone({ since }: Diagnosis, records: readonly ObjectRecord[]): number | undefined {
  return since && records.filter(({ uid }) => since.get(uid) === 'gone').length;
}

/** A neighbourhood while it is being drawn. Adding what is already there changes nothing. */
export class Sketch {
  readonly graph: GraphView;
  readonly nodes = new Map<string, GraphNode>();
  /** The objects that have a card, in the order in which they were drawn. */
  readonly cards = new Map<string, { record: ObjectRecord; node: Card }>();
  /** One member of each stack, to stand for the rest. */
  readonly stacks = new Map<string, ObjectRecord>();
  truncated = false;
  private readonly links = new Map<string, GraphEdge>();
  private readonly stacked = new Set<string>();

  constructor(
    readonly diagnosis: Diagnosis,
    readonly viewer: Viewer,
    private readonly expanded: readonly string[],
    private readonly fetch?: Fetch,
  ) {
    this.graph = diagnosis.graph;
  }

  get isCrowded(): boolean {
    return this.nodes.size >= COMFORTABLE_NODES;
  }

  get edges(): GraphEdge[] {
    return [...this.links.values()];
  }

  /** As a card or in a stack. */
  shows(uid: string): boolean {
    return this.cards.has(uid) || this.stacked.has(uid);
  }

  /** Its health, if that is worth a word. Of one that is being deleted, the deletion is. */
  ailmentOf(record: ObjectRecord): Health | undefined {
    if (this.diagnosis.past) return undefined;
    const reading = isTerminating(record) ? undefined : healthOf(this.graph, record, this.fetch);
    return typeof reading === 'object' && reading.state !== 'healthy' && !reading.past ? reading : undefined;
  }

  /** False if there is no room for it. */
  add(node: GraphNode): boolean {
    if (this.nodes.has(node.id)) return true;
    const fits = this.nodes.size < MAX_NODES && (node.parent === undefined || this.nodes.has(node.parent));
    if (fits) this.nodes.set(node.id, node);
    else this.truncated = true;
    return fits;
  }

  link(edge: GraphEdge): void {
    const key = `${edge.type} ${edge.source} ${edge.target}`;
    if (this.nodes.has(edge.source) && this.nodes.has(edge.target)) this.links.set(key, edge);
  }

  card(record: ObjectRecord, parent?: string): Card | undefined {
    const drawn = this.cards.get(record.uid);
    if (drawn) return drawn.node;
    const node: Card = {
      type: 'object',
      id: record.uid,
      parent,
      object: refOf(record),
      health: this.ailmentOf(record),
      since: this.diagnosis.since?.get(record.uid),
      ownerCount: record.owners.length,
      deletion: isTerminating(record)
        ? {
            state: this.diagnosis.deletionState(record.uid) ?? 'deleting',
            since: new Date(deletionBegan(record)).toISOString(),
            ageUnknown: this.diagnosis.context.isUndated || undefined,
          }
        : undefined,
    };
    if (!this.add(node)) return undefined;
    this.cards.set(record.uid, { record, node });
    return node;
  }

  /** Returns its id. */
  ghost(object: Ref, state: ReferenceState, parent: string): string {
    const id = nodeId('ghost', object.kind, object.namespace ?? '', object.name, object.uid);
    this.add({ type: 'ghost', id, parent, object: refOf(object), state });
    return id;
  }

  /** Draws like siblings as cards if they are few or were asked for, and the rest as a stack. Returns the ids. */
  fold(parent: string, { key, members, loose, partial = false }: Fold): string[] {
    const id = nodeId('stack', parent, key);
    const opened = this.expanded.filter((other) => other === id).length;
    const asked = opened === 0 ? 0 : FIRST_REVEAL + (opened - 1) * LATER_REVEALS;
    // A stack of one would hide as much as it shows.
    const revealed = members.length <= Math.max(loose, asked + 1) ? members.length : asked;
    const sorted = best(members, revealed + LISTED_MEMBERS, compareRefs);
    const ids = sorted.slice(0, revealed).flatMap((member) => this.card(member, parent)?.id ?? []);
    const rest = members.filter((member) => !this.cards.has(member.uid));
    const [first] = rest;
    if (!first) return ids;

    this.add({
      type: 'stack',
      id,
      parent,
      kind: first.kind,
      count: rest.length,
      terminating: rest.filter(isTerminating).length,
      goneSince: countGone(this.diagnosis, rest),
      members: sorted.slice(revealed).map(refOf),
      partial: partial || revealed > 0,
    });
    this.stacks.set(id, sorted[revealed] ?? first);
    for (const member of rest) this.stacked.add(member.uid);
    return [...ids, id];
  }
}
