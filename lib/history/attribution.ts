import type { GraphView } from '@/lib/graph/view';
import type { Deletion, DeletionRequest, Requester } from '@/lib/model/history/deletion';
import { placeOf, resourceOf } from '@/lib/model/objects/kinds';
import type { ObjectRecord } from '@/lib/model/objects/record';
import type { JournalStore } from '@/lib/storage/journal/journals';
import type { FiledDeletion } from '@/lib/storage/journal/rows';
import type { Departures } from './departures';
import { earliestOf } from './order';
import { isDeliberate } from './requesters';

/** The API server's clock is known to a second, and its event reaches a watch a little after its answer. */
const SLACK = { before: 1_000, after: 5_000 };
/** A request that has met no deletion by then never will, unless its object is still terminating. */
const WAIT_MS = 10 * 60_000;
const COLLECTION = '';

function distance({ began }: Deletion, { at }: Requester): number {
  return Math.abs(began.at - at);
}

/** Finds the request that began each deletion. Either may be stored first, and by another replica. */
export class Attribution {
  private names = new Set<string>();
  private tidiedAt = performance.now();

  constructor(
    private readonly graph: GraphView,
    private readonly departures: Departures,
  ) {}

  /** For requests and deletions that have just been stored. */
  expect(stored: readonly { name: string }[]): void {
    for (const { name } of stored) this.names.add(name);
  }

  async match({ requests, reader, writer }: JournalStore): Promise<void> {
    const names = [...this.names];
    if (names.length === 0) return;
    this.names = new Set();
    try {
      if (!(await requests.hasAny())) return;
      const waiting = await requests.named([...new Set([...names, COLLECTION])]);
      const { named = [], collections = [] } = Object.groupBy(waiting, ({ name }) =>
        name === COLLECTION ? 'collections' : 'named',
      );
      const byName = Map.groupBy(named, ({ name }) => name);
      const since = (some: DeletionRequest[]): number =>
        some.reduce((earliest, { by }) => Math.min(earliest, by.at), Date.now()) - SLACK.before;
      const places = [...new Set(collections.map(({ place }) => place))];
      const deletions = [
        ...(await reader.namedSince([...byName.keys()], since(named))),
        ...(places.length > 0 ? await reader.outlived(since(collections), places) : []),
      ];
      const matches = deletions.flatMap((deletion) =>
        this.bestFor(deletion, [...(byName.get(deletion.record.name) ?? []), ...collections]),
      );
      await writer.attribute(matches);
      await requests.remove(matches.flatMap(({ request }) => (request.name === COLLECTION ? [] : request)));
    } catch (error) {
      for (const name of names) this.names.add(name);
      throw error;
    }
  }

  async tidy({ requests }: JournalStore): Promise<void> {
    if (performance.now() < this.tidiedAt + WAIT_MS) return;
    this.tidiedAt = performance.now();
    const keyOf = (place: string, name: string): string => `${place}/${name}`;
    const underWay = [...this.departures.underWay.values()].map(({ record }) => record);
    const awaited = new Set(
      underWay.flatMap((one) => [one.name, COLLECTION].map((name) => keyOf(placeOf(one), name))),
    );
    const old = await requests.storedBefore(Date.now() - WAIT_MS);
    await requests.remove(old.filter(({ place, name }) => !awaited.has(keyOf(place, name))));
  }

  /** Of several, the nearest in time: a later one changed nothing, and an earlier one was a dry run. */
  private bestFor(
    deletion: FiledDeletion,
    requests: DeletionRequest[],
  ): { deletion: FiledDeletion; request: DeletionRequest; by: Requester; isNotable: boolean }[] {
    const rank = (request: DeletionRequest): number => (request.uid ? -1 : distance(deletion, request.by));
    const [request] = requests.filter((one) => this.fits(one, deletion)).sort((a, b) => rank(a) - rank(b));
    if (!request || (deletion.by && rank(request) >= distance(deletion, deletion.by))) return [];
    const { by } = request;
    return [{ deletion, request, by, isNotable: isDeliberate(by) }];
  }

  private fits(request: DeletionRequest, { record, began, origin }: Deletion): boolean {
    const isInTime =
      request.by.at - SLACK.before <= began.at && earliestOf(began) <= request.answeredAt + SLACK.after;
    if (request.uid) return isInTime && request.uid === record.uid;
    // Below the level Request, a dry run that says so only in its body looks like the real thing.
    const isExplained = origin.reason !== 'direct' && !origin.isUnsettled && isDeliberate(request.by);
    if (isExplained && (!request.isSure || request.name === COLLECTION)) return false;
    return isInTime && request.answeredAt >= record.createdAt - SLACK.before && this.isAbout(request, record);
  }

  private isAbout({ resource, place }: DeletionRequest, record: ObjectRecord): boolean {
    const { groupKind } = record;
    return place === placeOf(record) && resource === resourceOf(groupKind, this.graph.kind(groupKind));
  }
}
