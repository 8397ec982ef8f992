// What in the cluster depends on the controllers of an installation. No I/O.
import { isNamedAfter } from '@/lib/controllers/domains';
import { installedAs, podsUnder } from '@/lib/controllers/installed';
import { judgeGroup } from '@/lib/controllers/judge';
import { FIT, isAccount, rightsOver } from '@/lib/controllers/rights';
import type { Context } from '@/lib/graph/context';
import { holderGroupFrom, type HolderGroup } from '@/lib/graph/holder-groups';
import { podFactsOf } from '@/lib/graph/pods';
import type { Judgement } from '@/lib/model/controllers/verdict';
import { definedKindOf, factsOf } from '@/lib/model/objects/facts';
import { CLAIM, CRD, LEASE, SERVICE } from '@/lib/model/objects/kinds';
import type { ObjectRecord } from '@/lib/model/objects/record';
import { apiGroupOf, compareRefs } from '@/lib/model/objects/ref';
import { allServed } from '@/lib/rules/requests/served';
import { servicesOf } from '@/lib/rules/requests/uninstalled';
import { fronts } from './installation';

/** Kubernetes' own custom kinds, such as Gateways, which any number of controllers implement. */
const STANDARD_GROUP = /(^|\.)k8s\.io$/;

/** A finalizer that one of its controllers removes, with its holders. */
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
  readonly workloads: ObjectRecord[];
  private readonly uids: ReadonlySet<string>;
  private readonly accounts: ReadonlySet<string>;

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

  /**
   * The CRDs of its own kinds, whose instances are deleted. A wrong yes would delete another project's objects, so a
   * CRD that came with no mark needs positive evidence, and no other controller with the same claim to it.
   */
  definitions(): ObjectRecord[] {
    const { context } = this;
    const duties = Map.groupBy(this.allDuties(), ({ group }) => group.groupKind);
    return distinct(context.graph.ofKind(CRD)).filter((crd) => {
      if (this.uids.has(crd.uid)) return true;
      const groupKind = definedKindOf(crd);
      const apiGroup = apiGroupOf(groupKind);
      const namesakes = (duties.get(groupKind) ?? []).filter(({ group }) =>
        isNamedAfter(group.finalizer, apiGroup),
      );
      const reconcilers = rightsOver(context, { groupKind })
        .filter(({ fit, subject }) => fit === FIT.status && isAccount(subject))
        .map(({ subject }) => subject);
      const isOurs =
        namesakes.some(({ judgement }) => this.isOurs(judgement)) ||
        reconcilers.some((account) => this.accounts.has(account));
      const isShared =
        namesakes.some(
          ({ judgement }) => judgement.verdict !== 'dead' && judgement.controller && !this.isOurs(judgement),
        ) ||
        reconcilers.some(
          (account) =>
            !this.accounts.has(account) && context.graph.indexedCount('workloadAccounts', account) > 0,
        );
      return isOurs && !isShared && !STANDARD_GROUP.test(apiGroup);
    });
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

  private allDuties(): Duty[] {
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

  private isOurs({ controller }: Judgement): boolean {
    return controller !== undefined && this.uids.has(controller.object.uid);
  }

  private serves({ namespace, name }: { namespace: string; name: string }): boolean {
    const service = this.context.graph.named(SERVICE, namespace, name);
    return (
      service !== undefined && (this.uids.has(service.uid) || fronts(this.context, service, this.workloads))
    );
  }
}
