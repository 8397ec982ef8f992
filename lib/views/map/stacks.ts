import { hasTrouble } from '@/lib/model/diagnosis/health';
import type { MapNode } from '@/lib/model/diagnosis/owner-map';
import { factsOf } from '@/lib/model/objects/facts';
import {
  CLAIM,
  CONTROLLER_REVISION,
  CRON_JOB,
  DAEMON_SET,
  DEPLOYMENT,
  isCustomKind,
  JOB,
  POD,
  REPLICA_SET,
  SERVICE,
  STATEFUL_SET,
} from '@/lib/model/objects/kinds';
import { isTerminating, type ObjectRecord } from '@/lib/model/objects/record';
import { compareText } from '@/lib/model/objects/ref';
import { releaseRecordedBy } from '@/lib/model/relations/helm';
import type { Branch } from './forest';

/** How many of a sort have a card each before the rest are stacked. */
const LISTED = { trees: 60, troubled: 6 };
const RUNNING_FIRST = [DEPLOYMENT, STATEFUL_SET, DAEMON_SET, REPLICA_SET, POD, CRON_JOB, JOB, SERVICE, CLAIM];
const BY_NAME = new Intl.Collator('en', { numeric: true });

export interface Stack {
  /** Tells it from its siblings. */
  key: string;
  role: Extract<MapNode, { type: 'stack' }>['role'];
  members: Branch[];
}

function isRevision(record: ObjectRecord): boolean {
  return record.groupKind === CONTROLLER_REVISION || releaseRecordedBy(record) !== undefined;
}

function rankOf({ record }: Branch): number {
  const { groupKind } = record;
  if (isCustomKind(groupKind)) return -1;
  const rank = RUNNING_FIRST.indexOf(groupKind);
  return rank >= 0 ? rank : RUNNING_FIRST.length + Number(isRevision(record));
}

/** One with something under it, or one at the top with a health of its own, is worth a card. */
function standsAlone({ parent, children, health, record }: Branch): boolean {
  return children.length > 0 || (!parent && health !== undefined && ![POD, CLAIM].includes(record.groupKind));
}

function likenessOf(branch: Branch): string {
  const { record, health, finding, tally, hasChanged } = branch;
  if (standsAlone(branch)) return [record.groupKind, 'trees', hasTrouble(tally)].join();
  return [
    record.groupKind,
    health?.state,
    health?.label,
    finding ?? (hasChanged ? 'changed' : undefined),
    isTerminating(record),
    isRevision(record),
  ].join();
}

function isIdle({ record }: Branch): boolean {
  return factsOf(record, 'workload')?.replicas === 0;
}

function split(key: string, alike: Branch[], hasCurrentRevision: boolean): (Branch | Stack)[] {
  const [first] = alike;
  if (!first) return [];
  const isNotable = hasTrouble(first.tally) || first.hasChanged;
  const listed = standsAlone(first) ? LISTED.trees : isNotable ? LISTED.troubled : 0;
  const { groupKind } = first.record;
  const fewest = listed > 0 || groupKind === POD || groupKind === REPLICA_SET ? 2 : 3;
  if (alike.length - listed < fewest) return alike;
  const isOlder = groupKind === REPLICA_SET && hasCurrentRevision && isIdle(first);
  const role = listed > 0 ? 'more' : isOlder ? 'older' : 'alike';
  return [...alike.slice(0, listed), { key, role, members: alike.slice(listed) }];
}

export function firstOf(item: Branch | Stack): Branch {
  return 'members' in item ? (item.members[0] as Branch) : item;
}

/** Siblings as cards and stacks. Trouble stands outside a stack, and does not change the order of the cards. */
export function stacked(siblings: readonly Branch[]): (Branch | Stack)[] {
  const hasCurrentRevision = siblings.some(
    (one) => one.parent && one.record.groupKind === REPLICA_SET && !isIdle(one),
  );
  return [...Map.groupBy(siblings, likenessOf)]
    .flatMap(([key, alike]) => split(key, alike, hasCurrentRevision))
    .sort((a, b) => {
      const [first, second] = [firstOf(a), firstOf(b)];
      return (
        rankOf(first) - rankOf(second) ||
        compareText(first.record.groupKind, second.record.groupKind) ||
        Number('members' in a) - Number('members' in b) ||
        Number(isIdle(first)) - Number(isIdle(second)) ||
        BY_NAME.compare(first.record.name, second.record.name)
      );
    });
}
