// What in the cluster depends on the controllers of an installation. No I/O.
import { fronts } from '@/lib/controllers/fronts';
import { installedAs, podsUnder } from '@/lib/controllers/installed';
import { judgeGroup } from '@/lib/controllers/judge';
import { worksOn } from '@/lib/controllers/rights';
import { SEARCHED_KINDS } from '@/lib/controllers/ruling';
import type { Context } from '@/lib/graph/context';
import { unseenKinds } from '@/lib/graph/coverage';
import { holderGroupFrom, type HolderGroup } from '@/lib/graph/holder-groups';
import { podFactsOf } from '@/lib/graph/pods';
import type { Judgement } from '@/lib/model/controllers/verdict';
import { factsOf } from '@/lib/model/objects/facts';
import { API_SERVICE, CLAIM, CRD, LEASE, SERVICE, WEBHOOK_CONFIGURATIONS } from '@/lib/model/objects/kinds';
import type { ObjectRecord } from '@/lib/model/objects/record';
import { compareRefs, type GroupKind } from '@/lib/model/objects/ref';
import { allServed } from '@/lib/rules/requests/served';
import { servicesOf } from '@/lib/rules/requests/uninstalled';

/** Without these, neither its own kinds nor what calls it can be found. */
const ESSENTIAL_KINDS = [CRD, API_SERVICE, ...WEBHOOK_CONFIGURATIONS, SERVICE, ...SEARCHED_KINDS];

/** A finalizer and its verdict, with its holders. */
export interface Duty {
  group: HolderGroup;
  judgement: Judgement;
  holders: ObjectRecord[];
}

function distinct(records: readonly ObjectRecord[]): ObjectRecord[] {
  return [...new Map(records.map((record) => [record.uid, record])).values()].sort(compareRefs);
}

/** It reads the graph each time that it is asked. */
export class Reliance {
  private readonly workloads: ObjectRecord[];
  readonly uids: ReadonlySet<string>;
  readonly accounts: ReadonlySet<string>;

  constructor(
    private readonly context: Context,
    private readonly members: readonly ObjectRecord[],
  ) {
    this.workloads = members.filter((member) => factsOf(member, 'workload'));
    this.uids = new Set(members.map(({ uid }) => uid));
    this.accounts = new Set(this.workloads.flatMap(({ uid }) => installedAs(context, uid)?.account ?? []));
  }

  duties(): Duty[] {
    return this.allDuties().filter(({ judgement }) => this.isOurs(judgement));
  }

  /** The kinds in which something may depend on it, and that cannot be listed. */
  unseenKinds(): GroupKind[] {
    const { context } = this;
    const mayMatter = (groupKind: GroupKind): boolean =>
      ESSENTIAL_KINDS.includes(groupKind) ||
      this.accounts.values().some((account) => worksOn(context, account, groupKind));
    return unseenKinds(context.graph).filter(mayMatter);
  }

  /** The webhook configurations, APIServices and CRDs for which the API server calls it. */
  callers(): ObjectRecord[] {
    const served = [...allServed(this.context).values()].flat().filter(({ service }) => this.serves(service));
    return distinct(served.flatMap(({ object }) => this.context.graph.object(object.uid) ?? []));
  }

  /** Of those, the configurations and APIServices that call nothing else. */
  ownCallers(): ObjectRecord[] {
    return this.callers().filter(
      (caller) =>
        caller.groupKind !== CRD && servicesOf(caller).every((service) => service && this.serves(service)),
    );
  }

  /** Those that it came with, and those that its Pods mount. */
  claims(): ObjectRecord[] {
    const { context } = this;
    const mounted = this.workloads
      .flatMap((workload) => podsUnder(context, workload))
      .flatMap(({ uid, namespace }) =>
        (podFactsOf(context, uid)?.claims ?? []).flatMap(
          (name) => context.graph.named(CLAIM, namespace, name) ?? [],
        ),
      );
    return distinct([...this.members.filter(({ groupKind }) => groupKind === CLAIM), ...mounted]);
  }

  leases(): ObjectRecord[] {
    const { context } = this;
    const elections = this.workloads.flatMap(({ uid }) => installedAs(context, uid)?.elections ?? []);
    return distinct(
      elections.flatMap(({ lease }) => context.graph.named(LEASE, lease.namespace, lease.name) ?? []),
    );
  }

  allDuties(): Duty[] {
    const { context } = this;
    return context.graph
      .indexKeys('holders')
      .sort()
      .map((key) => {
        const group = holderGroupFrom(key);
        return {
          group,
          judgement: judgeGroup(context, group),
          holders: context.graph.indexed('holders', key),
        };
      });
  }

  isOurs({ controller }: Judgement): boolean {
    return controller !== undefined && this.uids.has(controller.object.uid);
  }

  private serves({ namespace, name }: { namespace: string; name: string }): boolean {
    const service = this.context.graph.named(SERVICE, namespace, name);
    return (
      service !== undefined && (this.uids.has(service.uid) || fronts(this.context, service, this.workloads))
    );
  }
}
