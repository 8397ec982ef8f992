import { countsAsAbsent, resolveReference } from '@/lib/graph/references';
import type { GraphView } from '@/lib/graph/view';
import type { DeletionReason, Moment, Origin } from '@/lib/model/history/deletion';
import { FOREGROUND, ORPHAN } from '@/lib/model/objects/finalizers';
import { CLAIM, POD } from '@/lib/model/objects/kinds';
import type { OwnerReference } from '@/lib/model/objects/record';
import { idOf } from '@/lib/storage/journal/rows';
import type { Departure, Departures } from './departures';
import { ANY_NODE, definitionKeyOf, followedKeysOf, namespaceKeyOf, prunerKeysOf } from './leaders';
import { earliestOf, isBefore, latestOf } from './order';
import { ownOriginOf } from './own-origin';

/** A controller may make a dependent just after its owner has gone. A later one was given a reference to nothing. */
const LATE_DEPENDENT_MS = 10_000;
/** The namespace controller's `namespaceDeletionGracePeriod`, less a second for the lag of a watch. */
const NAMESPACE_GRACE_MS = 4_000;

/** An earlier deletion that may have brought this one about, from `since` on. */
interface Lead {
  parent: Departure;
  reason: DeletionReason;
  since: Moment;
  isSure: boolean;
}

/** How an owner stood when the deletion began. `absent`: the reference named nothing that the collector could find. */
type Standing = Lead | 'solid' | 'absent';

function leadFrom(
  parent: Departure,
  reason: DeletionReason,
  since: Moment | undefined,
  { began }: Departure,
): Lead[] {
  const order = since && isBefore(since, began);
  return !since || order === false ? [] : [{ parent, reason, since, isSure: order === true }];
}

/** Works out why each deletion happened, from the order in which deletions began and ended. */
export class Origins {
  private readonly deciding = new Set<Departure>();

  /** `stored`: by UID, owners that went too long ago for `departures`. */
  constructor(
    private readonly graph: GraphView,
    private readonly departures: Departures,
    private readonly stored: ReadonlyMap<string, Departure>,
  ) {}

  /** It is decided once, and kept on the departure. */
  of(departure: Departure): Origin {
    if (departure.origin) return departure.origin;
    this.deciding.add(departure);
    const origin = this.decide(departure);
    this.deciding.delete(departure);
    return (departure.origin = origin);
  }

  private decide(departure: Departure): Origin {
    const { record, wasSeenWhole, firstOwners = record.owners } = departure;
    const standings = firstOwners.map((reference) => this.standingOf(departure, reference));
    const isOwnerless = standings.length > 0 && !standings.includes('solid');
    const owners = isOwnerless ? standings.filter((standing) => typeof standing === 'object') : [];
    const lastOwner = latestOf(owners, ({ since }) => since);
    const leads = this.usable([
      ...(lastOwner ? [{ ...lastOwner, isSure: owners.every(({ isSure }) => isSure) }] : []),
      ...this.containersOf(departure),
      ...this.followed(departure),
    ]);
    if (leads.length > 0) return this.join(departure, leads);

    const cascade = idOf(record.uid);
    if (isOwnerless) {
      // An owner that nobody saw may have gone before the history began.
      const isKnown = ({ uid }: OwnerReference): boolean =>
        (this.graph.object(uid) ?? this.find(uid)) !== undefined;
      const isUnsettled = owners.length > 0 || (!wasSeenWhole && !firstOwners.every(isKnown));
      return { reason: 'invalid-reference', isUnsettled, cascade, isRoutine: false };
    }
    const cleaners = this.usable(this.cleanersOf(departure));
    if (cleaners.length > 0) return this.join(departure, cleaners);
    const own = ownOriginOf(departure, this.departures.prompts);
    return {
      ...own,
      isUnsettled: own.isUnsettled === true || this.mayHaveOtherCause(departure, own.reason),
      cascade,
    };
  }

  /** Where the order is not known, two deletions may each seem to lead to the other. */
  private usable(leads: Lead[]): Lead[] {
    return leads.filter(({ parent }) => !this.deciding.has(parent));
  }

  private join(departure: Departure, leads: Lead[]): Origin {
    const sure = leads.filter(({ isSure }) => isSure);
    const lead = latestOf(sure.length > 0 ? sure : leads, ({ since }) => since) as Lead;
    const { cascade, isRoutine } = this.of(lead.parent);
    const { record } = departure;
    const { uid, name } = (departure.parent = lead.parent).record;
    return {
      reason: lead.reason,
      isUnsettled: !lead.isSure || leads.some(({ parent }) => this.of(parent).cascade !== cascade),
      parentUid: uid,
      cascade,
      // A StatefulSet's claim may go with a Pod, and holds data that the Pod's own ephemeral claim does not.
      isRoutine: isRoutine && (record.groupKind !== CLAIM || record.name.startsWith(`${name}-`)),
    };
  }

  private find(uid: string): Departure | undefined {
    return this.departures.of(uid) ?? this.stored.get(uid);
  }

  private standingOf(departure: Departure, reference: OwnerReference): Standing {
    const { record } = departure;
    const { state } = resolveReference(this.graph, record, reference);
    const owner = this.find(reference.uid);
    if (!owner) return countsAsAbsent(state) ? 'absent' : 'solid';
    const { name, namespace, apiVersion } = owner.record;
    // Its kind may have gone with it, so that a reference which was good can no longer be resolved.
    if (state === 'wrong-scope' || (state === 'unresolvable' && apiVersion !== reference.apiVersion))
      return 'solid';
    const isLate = owner.gone !== undefined && record.createdAt > owner.gone.at + LATE_DEPENDENT_MS;
    if (isLate || name !== reference.name || (namespace ?? record.namespace) !== record.namespace)
      return 'absent';
    if (owner === departure) return 'solid';
    const leads = [owner.waitsSince, owner.gone].flatMap((since) =>
      leadFrom(owner, 'owner', since, departure),
    );
    return leads.find(({ isSure }) => isSure) ?? leads[0] ?? 'solid';
  }

  private under(key: string | undefined): Departure[] {
    const found = key === undefined ? undefined : this.departures.under(key);
    return found ? [found] : [];
  }

  /** A container deletes its contents only while it is terminating. */
  private containersOf(departure: Departure): Lead[] {
    const { record, began } = departure;
    const containers = [
      ...this.under(namespaceKeyOf(record)).map((parent) => ({ parent, reason: 'namespace' as const })),
      ...this.under(definitionKeyOf(record)).map((parent) => ({ parent, reason: 'definition' as const })),
    ];
    return containers
      .filter(
        ({ parent: { gone } }) => !gone || (isBefore(gone, began) !== true && record.createdAt <= gone.at),
      )
      .flatMap(({ parent, reason }) => leadFrom(parent, reason, parent.began, departure))
      .map((lead) => {
        const isTooSoon =
          lead.reason === 'namespace' && began.at < earliestOf(lead.since) + NAMESPACE_GRACE_MS;
        return isTooSoon ? { ...lead, isSure: false } : lead;
      });
  }

  private followed(departure: Departure): Lead[] {
    return followedKeysOf(departure.record)
      .flatMap((key) => this.under(key))
      .filter(({ gone }) => gone && departure.record.createdAt <= gone.at)
      .flatMap((parent) => leadFrom(parent, 'followed', parent.gone, departure));
  }

  /** A controller may delete what it made or manages before it lets its own object go. So may anyone else. */
  private cleanersOf(departure: Departure): Lead[] {
    const { record, began } = departure;
    const controllers = record.owners.flatMap(({ uid, controller }) => (controller && this.find(uid)) || []);
    return [...controllers, ...prunerKeysOf(record).flatMap((key) => this.under(key))]
      .filter((parent) => parent.record.finalizers.some((name) => name !== FOREGROUND && name !== ORPHAN))
      .filter(({ gone }) => !gone || isBefore(gone, began) !== true)
      .flatMap((parent) => leadFrom(parent, 'cleaned-up', parent.began, departure))
      .map((lead) => ({ ...lead, isSure: false }));
  }

  /** What was out of sight may have gone first. A Pod's record does not name its Node, with which it also goes. */
  private mayHaveOtherCause({ record, began }: Departure, reason: DeletionReason): boolean {
    if (reason !== 'direct') return false;
    const isUnseen = (reference: OwnerReference): boolean =>
      resolveReference(this.graph, record, reference).state === 'unknown';
    const node = record.groupKind === POD ? this.departures.under(ANY_NODE)?.gone : undefined;
    return record.owners.some(isUnseen) || (node !== undefined && earliestOf(node) < began.at);
  }
}
