import { isNamedByPods, PodUsers } from '@/lib/graph/uses';
import { hasTrouble, sumOf } from '@/lib/model/diagnosis/health';
import type { MapGroup, MapNode, MapQuery } from '@/lib/model/diagnosis/owner-map';
import { CRON_JOB, SERVICE } from '@/lib/model/objects/kinds';
import type { ObjectRecord } from '@/lib/model/objects/record';
import { refOf } from '@/lib/model/objects/ref';
import { nodeId } from '../node-id';
import { countGone } from '../sketch';
import type { Branch, Survey } from './forest';
import type { Group } from './groups';
import { firstOf, type Stack, stacked } from './stacks';

const MAX_NODES = 2000;
/** How many members a stack names, and shows when it is opened. */
const PAGE = 100;
/** Past about this many objects, further groups and further trees of a group start closed. A large one is mostly stacks. */
const ROOM = { map: { all: 600, each: 200 }, group: { all: 300, each: 20 } };
/** What these own is bookkeeping. */
const CLOSED_AT_FIRST = [SERVICE, CRON_JOB];

/** Whether each next thing still fits. It disregards what the operator opened, so that opening one closes no other. */
function roomFor({
  all,
  each,
}: {
  all: number;
  each: number;
}): (objects: number, isUrgent: boolean) => boolean {
  let taken = 0;
  return (objects, isUrgent) => {
    const fits = taken < (isUrgent ? 2 * all : all);
    if (fits) taken += Math.min(objects, each);
    return fits;
  };
}

/** These branches and all above them. */
function withAncestors(branches: Iterable<Branch>): Set<Branch> {
  const found = new Set(branches);
  for (const { parent } of found) if (parent) found.add(parent);
  return found;
}

/** Turns groups of branches into nodes, as far as they are open and pass the filter. */
export class Drawing {
  truncated = false;
  private count = 0;
  private readonly opened: Set<string>;
  private readonly closed: Set<string>;
  /** Those that were asked for by UID, with the way to them. */
  private readonly pinned: Set<Branch>;
  private readonly kept?: Set<Branch>;
  private readonly podUsers = new Map<string, PodUsers>();

  constructor(
    private readonly survey: Survey,
    forest: readonly Branch[],
    { open, closed }: MapQuery,
    /** Absent without a filter. */
    private readonly matches?: ReadonlySet<Branch>,
  ) {
    this.opened = new Set(open?.split(','));
    this.closed = new Set(closed?.split(','));
    this.pinned = withAncestors(forest.filter(({ record }) => this.opened.has(record.uid)));
    this.kept = matches && withAncestors(matches);
  }

  groups(groups: readonly Group[]): MapGroup[] {
    const fits = roomFor(ROOM.map);
    return groups.flatMap(({ roots: all, ...heading }) => {
      const roots = this.keep(all);
      if (roots.length === 0) return [];
      const tally = sumOf(all.map((root) => root.tally));
      const isWanted = heading.by !== 'kubernetes' || hasTrouble(tally) || this.kept !== undefined;
      const isUsual = isWanted && fits(tally.objects, hasTrouble(tally));
      const open = this.isOpen(heading.id, isUsual || roots.some((root) => this.pinned.has(root)));
      return {
        ...heading,
        tally,
        goneSince: this.goneIn(all),
        open,
        nodes: open ? this.roots(heading.id, roots) : [],
      };
    });
  }

  /** In the past: how many of these, and of all under them, have gone since. */
  private goneIn(branches: readonly Branch[]): number | undefined {
    if (!this.survey.diagnosis.past) return undefined;
    const all = [...branches];
    for (const { children } of all) for (const child of children) all.push(child);
    return countGone(
      this.survey.diagnosis,
      all.map(({ record }) => record),
    );
  }

  private keep(branches: Branch[]): Branch[] {
    return this.kept ? branches.filter((branch) => this.kept?.has(branch)) : branches;
  }

  private isOpen(id: string, isUsual: boolean): boolean {
    return !this.closed.has(id) && (isUsual || this.opened.has(id));
  }

  private startsOpen(branch: Branch): boolean {
    const isQuiet = CLOSED_AT_FIRST.includes(branch.record.groupKind) && !hasTrouble(branch.tally);
    return this.keep(branch.children).length > 0 && (!isQuiet || this.kept !== undefined);
  }

  private roots(groupId: string, roots: Branch[]): MapNode[] {
    const fits = roomFor(ROOM.group);
    const isTree = (item: Branch | Stack): boolean =>
      !('members' in item) && this.startsOpen(item) && fits(item.tally.objects, hasTrouble(item.tally));
    const { trees = [], tiles = [] } = Object.groupBy(stacked(roots), (item) =>
      isTree(item) ? 'trees' : 'tiles',
    );
    return [
      ...trees.flatMap((item) => this.item(item, groupId, false)),
      ...tiles.flatMap((item) => this.item(item, groupId, true)),
    ];
  }

  private item(item: Branch | Stack, within: string, isTile: boolean): MapNode[] {
    if (this.count >= MAX_NODES) {
      this.truncated = true;
      return [];
    }
    return 'members' in item ? this.stack(item, within, isTile) : this.card(item, isTile);
  }

  private common(branch: Branch, isTile: boolean): Omit<MapNode, 'id' | 'type'> {
    const { record, parent, references, health, healthUnknown, finding } = branch;
    this.count += 1;
    return {
      parent: parent?.record.uid,
      controlled: parent && references[0]?.controller,
      tile: isTile || undefined,
      health,
      healthUnknown,
      deletion: this.survey.diagnosis.deletionState(record.uid),
      finding,
    };
  }

  private stack({ key, role, members: all }: Stack, within: string, isTile: boolean): MapNode[] {
    const id = nodeId('stack', within, key);
    const open = this.opened.has(id);
    const { outside = [], members = [] } = Object.groupBy(all, (member) =>
      !open && this.pinned.has(member) ? 'outside' : 'members',
    );
    const cards = (branches: Branch[]): MapNode[] => branches.flatMap((one) => this.item(one, id, isTile));
    if (members.length < 2) return cards(all);
    const first = firstOf({ key, role, members });
    // Trees are alike only in their kind.
    const isUniform = members.every(({ health }) => health?.label === first.health?.label);
    const [shown, rest] = [members.slice(0, PAGE), members.slice(PAGE)];
    return [
      ...cards(outside),
      {
        ...this.common(first, isTile),
        ...(!isUniform && { health: undefined }),
        type: 'stack',
        id,
        open,
        kind: first.record.kind,
        count: members.length,
        role,
        uids: shown.map(({ record }) => record.uid),
        goneSince: countGone(
          this.survey.diagnosis,
          members.map(({ record }) => record),
        ),
      },
      ...(open ? [...cards(shown), ...this.stack({ key, role: 'more', members: rest }, id, isTile)] : []),
    ];
  }

  private card(branch: Branch, isTile: boolean): MapNode[] {
    const { record, parent, references, tally } = branch;
    const children = this.keep(branch.children);
    const isUsual = (!isTile && this.startsOpen(branch)) || children.some((child) => this.pinned.has(child));
    const open = children.length > 0 ? this.isOpen(record.uid, isUsual) : undefined;
    return [
      {
        ...this.common(branch, isTile),
        type: 'object',
        id: record.uid,
        object: refOf(record),
        open,
        under: tally.objects - 1,
        context: this.matches && !this.matches.has(branch),
        users: this.usersOf(record) || undefined,
        since: this.survey.diagnosis.since?.get(record.uid),
        goneUnder: open === false ? this.goneIn(branch.children) : undefined,
        otherOwners: references.slice(parent ? 1 : 0).map(({ uid, controller }) => ({ id: uid, controller })),
        finalizers: record.finalizers
          .map((name) => this.survey.diagnosis.judge(record, name))
          .flatMap(({ name, verdict, basis }) => (basis === 'built-in' ? [] : { name, verdict })),
      },
      ...(open ? stacked(children).flatMap((item) => this.item(item, record.uid, false)) : []),
    ];
  }

  private usersOf(record: ObjectRecord): number {
    const { diagnosis, viewer, fetch } = this.survey;
    const { namespace = '' } = record;
    if (!isNamedByPods(record) || diagnosis.past) return 0;
    const users = this.podUsers.get(namespace) ?? new PodUsers(diagnosis.graph, namespace, fetch);
    this.podUsers.set(namespace, users);
    return users.of(record).filter((user) => viewer.sees(user.record)).length;
  }
}
