import { randomUUID } from 'node:crypto';
import type { Review } from '@/lib/access/reviews';
import { ownershipOf } from '@/lib/actions/read-back';
import type { Diagnosed } from '@/lib/diagnosis/diagnosis';
import type { GraphView } from '@/lib/graph/view';
import type { Viewer } from '@/lib/model/access/viewer';
import type { AuditIntent, ClusterIdentity } from '@/lib/model/actions/audit';
import type { acceptEndpoint } from '@/lib/model/api/acceptances';
import type { BodyOf, ResponseOf } from '@/lib/model/api/endpoint';
import { type Acceptance, endOf } from '@/lib/model/diagnosis/acceptance';
import { Problem } from '@/lib/model/errors/problem';
import type { Sighting, Terms } from '@/lib/model/history/sighting';
import { groupKindOf, groupOf, type Ref } from '@/lib/model/objects/ref';
import { counted, say } from '@/lib/model/text/sentence';
import type { FinishedEntry } from '@/lib/storage/audit-store';
import type { Ledger } from '@/lib/team/ledger';
import { termsFor } from '@/lib/team/terms';

/** A role can name single objects. Past so many, the right is needed for their whole kind in their namespace. */
const MAX_ASKED_BY_NAME = 20;

interface Sources {
  graph: GraphView;
  ledger: Ledger;
  review: Review;
  identify(): Promise<ClusterIdentity>;
  isCurrent(): boolean;
}

/** Who acts, and what the audit log calls them. */
interface Actor {
  viewer: Viewer;
  user: string;
}

interface Sighted {
  found: Diagnosed;
  sighting: Sighting;
}

/** Puts the findings of one live cluster aside, and takes them back. Nothing is written to the cluster. */
export class Acceptances {
  constructor(private readonly sources: Sources) {}

  /** It takes the place of an earlier acceptance of the finding. Rejects with a `Problem`. */
  async accept(
    { findingId, reason, until }: BodyOf<typeof acceptEndpoint>,
    actor: Actor,
  ): Promise<ResponseOf<typeof acceptEndpoint>> {
    const end = until === undefined ? undefined : new Date(endOf(until));
    if (end && end.getTime() <= Date.now())
      throw new Problem(400, `until: ${until ?? ''} has already passed.`);
    const sighted = await this.find(
      ({ found }) => found.finding.id === findingId,
      actor.viewer,
      'There is no finding with this id. It may have been resolved.',
    );
    const acceptance: Acceptance = {
      id: randomUUID(),
      reason,
      by: actor.user,
      at: new Date().toISOString(),
      until: end?.toISOString(),
    };
    const message = `Accepted ${end ? `until ${end.toISOString()}` : 'with no end date'}: ${reason}`;
    const action = { type: 'accept', findingId, until: acceptance.until } as const;
    await this.change(sighted, termsFor(sighted.found, acceptance), actor, action, message);
    return { ...acceptance, findingId };
  }

  /** Rejects with a `Problem`. */
  async withdraw(id: string, actor: Actor): Promise<{ id: string }> {
    const sighted = await this.find(
      ({ sighting }) => sighting.terms?.acceptance.id === id,
      actor.viewer,
      'There is no such acceptance. It was withdrawn or replaced, or its finding is resolved.',
    );
    const action = { type: 'withdraw', findingId: sighted.found.finding.id } as const;
    await this.change(sighted, undefined, actor, action, 'The finding is back in the lists.');
    return { id };
  }

  /** A finding that may not be seen answers exactly as one that is not there. */
  private async find(
    isWanted: (sighted: Sighted) => boolean,
    viewer: Viewer,
    absence: string,
  ): Promise<Sighted> {
    const { ledger } = this.sources;
    if (!this.sources.isCurrent())
      throw new Problem(
        503,
        'The cluster is not being read at the moment, so its findings may be out of date.',
      );
    await ledger.catchUp();
    const sighted = ledger.sighted().find((one) => isWanted(one) && one.found.affected.some(viewer.sees));
    if (!sighted) throw new Problem(404, absence);
    await this.checkRights(sighted.found.affected, viewer);
    return sighted;
  }

  /** It is put aside for everyone, so the right is needed to every one of its objects. */
  private async checkRights(objects: readonly Ref[], { identity, sees }: Viewer): Promise<void> {
    if (!identity) return;
    const { graph, review } = this.sources;
    const refusal = (what: string): Problem =>
      new Problem(
        403,
        `This takes the right to update every object of the finding, and you may not update ${what}.`,
      );
    if (!objects.every(sees)) throw refusal('those that you cannot see');
    const mayUpdate = (object: Ref, name?: string): Promise<boolean> => {
      const resource = graph.kind(groupKindOf(object))?.plural;
      // The API server takes a request for a Namespace to be in that namespace.
      const namespace = groupKindOf(object) === 'Namespace' ? name : object.namespace;
      return resource === undefined
        ? Promise.resolve(false)
        : review(identity, { verb: 'update', group: groupOf(object.apiVersion), resource, namespace, name });
    };
    const scopes = Map.groupBy(objects, (object) => `${groupKindOf(object)} ${object.namespace ?? ''}`);
    await Promise.all(
      [...scopes.values()].map(async (alike) => {
        const [first] = alike;
        if (!first || (await mayUpdate(first))) return;
        if (alike.length > MAX_ASKED_BY_NAME) throw refusal(counted(alike.length, first.kind));
        for (const object of alike)
          if (!(await mayUpdate(object, object.name))) throw refusal(say`${object}`.summary);
      }),
    );
  }

  /** The change and its audit entry are one write. */
  private async change(
    { found, sighting: { id } }: Sighted,
    terms: Terms | undefined,
    { user }: Actor,
    action: AuditIntent['action'],
    message: string,
  ): Promise<void> {
    const { graph, ledger } = this.sources;
    const { type, title, objects } = found.finding;
    const [object] = objects;
    const record = object && graph.object(object.uid);
    const audited: FinishedEntry | undefined = object && {
      cluster: await this.sources.identify(),
      intent: {
        batch: randomUUID(),
        user,
        action,
        description: say`${terms ? 'Accept' : 'Withdraw the acceptance of'} the ${type} finding on ${title}`,
        object,
        confirmation: terms ? 'click' : 'none',
        before: record ? ownershipOf(record) : { owners: [], finalizers: [], terminating: false },
      },
      result: { outcome: 'done', message },
    };
    const outcome = { isWritten: false };
    await ledger.amend(() => {
      const sighting = ledger.sighted().find((one) => one.sighting.id === id)?.sighting;
      outcome.isWritten = sighting !== undefined;
      return sighting && { sightings: [{ ...sighting, terms }], audited };
    });
    if (!outcome.isWritten) throw new Problem(409, 'The finding has just been resolved.');
  }
}
