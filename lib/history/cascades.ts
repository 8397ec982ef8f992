import { isoTime } from '@/lib/graph/context';
import type { Viewer } from '@/lib/model/access/viewer';
import type { QueryOf, ResponseOf } from '@/lib/model/api/endpoint';
import type { deletionsEndpoint } from '@/lib/model/api/history';
import type { Cascade, DeletedObject, ObjectHistory } from '@/lib/model/history/cascade';
import { isKindNamed, type KindInfo, NAMESPACE, placeOf } from '@/lib/model/objects/kinds';
import type { ObjectRecord } from '@/lib/model/objects/record';
import {
  apiGroupOf,
  compareText,
  type GroupKind,
  kindNameOf,
  type Ref,
  refOf,
} from '@/lib/model/objects/ref';
import { say } from '@/lib/model/text/sentence';
import type { Match } from '@/lib/storage/journal/matching';
import type { DeletionReader, Position, Scope } from '@/lib/storage/journal/reader';
import type { FiledDeletion } from '@/lib/storage/journal/rows';
import type { Filing } from '@/lib/storage/journal/writer';
import { cursorOf, parseCursor } from '@/lib/storage/listing';
import { describe } from './words';

const LISTED_OBJECTS = 100;
const LISTED_MEMBERS = 500;
const LISTED_LIVES = 20;
const MAX_WORDS = 8;
/** Cascades that one answer looks at, for a viewer who may see few of them. It then says where it stopped. */
const MOST_EXAMINED = 300;

type Query = QueryOf<typeof deletionsEndpoint>;
type Page = ResponseOf<typeof deletionsEndpoint>;

/** Stands for all the objects of a kind in a place, when rights are checked. */
export function standInFor({ kind, place }: Scope): Ref {
  const group = apiGroupOf(kind);
  const type = { apiVersion: group ? `${group}/v1` : 'v1', kind: kindNameOf(kind), uid: '' };
  return kind === NAMESPACE ? { ...type, name: place } : { ...type, name: '', namespace: place || undefined };
}

function filingOf({ at, origin }: FiledDeletion): Filing {
  return { at, cascade_id: origin.cascade, routine: Number(origin.isRoutine) };
}

/** One cluster's recorded deletions, as far as a viewer may list their kinds now. */
export class Cascades {
  /** `kinds` lets a search take short names. */
  constructor(
    private readonly reader: DeletionReader,
    private readonly viewer: Viewer,
    private readonly kinds: readonly KindInfo[] = [],
  ) {}

  async list(query: Query): Promise<Page> {
    const { q = '', routine, cursor } = query;
    const [byUid] = q.trim() ? await this.visible(await this.reader.byUids([q.trim()])) : [];
    if (byUid) return { items: [(await this.cascadeAt(filingOf(byUid))) ?? []].flat() };
    const isRoutine = routine ?? cursor?.endsWith('-routine') ?? false;
    const page = await this.page(query, isRoutine);
    const foundNothing = page.items.length === 0 && !page.next && !cursor && q.trim() !== '';
    return foundNothing && routine === undefined ? this.page(query, true) : page;
  }

  /** The objects that match and have gone, newest first. */
  async search(q: string, place: string | undefined, limit: number): Promise<DeletedObject[]> {
    const match = this.matchOf(q, place);
    const found = await this.visible(await this.reader.byUids([q.trim()]));
    for (const routine of match.words.length > 0 ? [false, true] : []) {
      for (const filing of found.length > 0
        ? []
        : await this.reader.cascades(routine, match, undefined, limit))
        found.push(...(await this.visible(await this.reader.members(filing, limit, undefined, match))));
    }
    return this.described(found.filter(({ gone }) => gone).slice(0, limit));
  }

  /** The objects that had a name, newest first. */
  async named(name: string, scope?: Scope): Promise<FiledDeletion[]> {
    return this.visible(await this.reader.named(name, scope, scope ? LISTED_LIVES : LISTED_MEMBERS));
  }

  /** Nothing unless it is `living` or recorded. */
  async historyOf(
    uid: string,
    living?: ObjectRecord,
  ): Promise<Omit<ObjectHistory, 'hasAuditEvents'> | undefined> {
    const [deletion] = await this.visible(await this.reader.byUids([uid]));
    const record = living ?? deletion?.record;
    if (!record) return undefined;
    const namesakes = await this.named(record.name, { kind: record.groupKind, place: placeOf(record) });
    const lives = await this.described(namesakes.filter((other) => other.record.uid !== uid));
    if (!deletion) return { object: refOf(record), members: [], lives };

    const filing = filingOf(deletion);
    const listed = await this.reader.members(filing, LISTED_MEMBERS, await this.scopesOf(filing));
    const all = [...(await this.visible(await this.lineageOf(deletion))), ...listed];
    const members = await this.described([...new Map(all.map((one) => [one.record.uid, one])).values()]);
    return {
      object: refOf(record),
      deletion: members.find(({ object }) => object.uid === uid),
      cascade: await this.cascadeAt(filing),
      members,
      lives,
    };
  }

  private matchOf(q: string, place: string | undefined): Match {
    const texts = q
      .toLowerCase()
      .split(/[\s/]+/)
      .filter(Boolean)
      .slice(0, MAX_WORDS);
    const kindsNamed = (text: string): GroupKind[] =>
      this.kinds.filter((info) => isKindNamed(info, text)).map(({ groupKind }) => groupKind);
    return { words: texts.map((text) => ({ text, kinds: kindsNamed(text) })), place };
  }

  private async page({ q = '', namespace, before, limit, cursor }: Query, routine: boolean): Promise<Page> {
    const match = this.matchOf(q, namespace);
    const [at, id] = cursor ? parseCursor(cursor) : [before && Date.parse(before), '0'];
    let after: Position | undefined = at ? { at, cascade_id: Number.parseInt(id, 10) || 0 } : undefined;
    const items: Cascade[] = [];
    for (let examined = 0; ;) {
      const filings = await this.reader.cascades(routine, match, after, limit + 1);
      for (const filing of filings) {
        if (after && (items.length === limit || examined++ === MOST_EXAMINED))
          return { items, next: cursorOf(after.at, `${after.cascade_id}${routine ? '-routine' : ''}`) };
        const cascade = await this.cascadeAt(filing, match);
        if (cascade) items.push(cascade);
        after = filing;
      }
      if (filings.length <= limit) return { items };
    }
  }

  /** Nothing if the viewer may see none of it that has gone, or none that matches. */
  private async cascadeAt(filing: Filing, match?: Match): Promise<Cascade | undefined> {
    const { reader, viewer } = this;
    const census = await this.visibleScopes(await reader.census(filing));
    const objectCount = census.reduce((sum, { count }) => sum + count, 0);
    if (objectCount === 0) return undefined;
    const scopes = viewer.restricted ? census : undefined;
    // What is hidden must not be found out by searching for it.
    if (scopes && (await reader.members(filing, 1, scopes, match)).length === 0) return undefined;
    const members = await reader.members(filing, LISTED_OBJECTS, scopes);
    const root =
      members.find(({ isRoot }) => isRoot) ?? (await reader.byIds([filing.cascade_id]))[0] ?? members[0];
    if (!root) return undefined;

    const { object, beganAt, earliest, reason, unsettled, why, by } = describe(root, undefined);
    const isSeen = (await this.visible([root])).length > 0;
    const kinds = [...Map.groupBy(census, ({ kind }) => kindNameOf(kind))]
      .map(([kind, entries]) => ({ kind, count: entries.reduce((sum, { count }) => sum + count, 0) }))
      .filter(({ count }) => count > 0)
      .sort((a, b) => b.count - a.count || compareText(a.kind, b.kind));
    return {
      root: object,
      at: isoTime(filing.at),
      beganAt,
      earliest,
      reason,
      unsettled,
      why: isSeen ? why : say`It began with an object that your rights do not let you see.`,
      by: isSeen ? by : undefined,
      terminating: root.gone ? undefined : true,
      routine: filing.routine === 1,
      objects: members.flatMap(({ record, gone }) => (gone ? refOf(record) : [])),
      objectCount,
      kinds,
    };
  }

  private async scopesOf(filing: Filing): Promise<Scope[] | undefined> {
    return this.viewer.restricted ? this.visibleScopes(await this.reader.census(filing)) : undefined;
  }

  /** From the root down to the deletion itself. */
  private async lineageOf(deletion: FiledDeletion): Promise<FiledDeletion[]> {
    const lineage = [deletion];
    for (let top = deletion; lineage.length < LISTED_MEMBERS;) {
      const parent = (await this.parentsOf([top])).get(top);
      if (!parent) break;
      lineage.unshift((top = parent));
    }
    return lineage;
  }

  private async parentsOf(
    deletions: readonly FiledDeletion[],
  ): Promise<Map<FiledDeletion, FiledDeletion | undefined>> {
    const members = deletions.filter(({ isRoot }) => !isRoot);
    const roots = await this.reader.byIds([...new Set(members.map(({ origin }) => origin.cascade))]);
    const others = await this.reader.byUids(members.flatMap(({ origin }) => origin.parentUid ?? []));
    const parents = new Map<string | number, FiledDeletion>([
      ...roots.map((root) => [root.origin.cascade, root] as const),
      ...others.map((other) => [other.record.uid, other] as const),
    ]);
    return new Map(members.map((one) => [one, parents.get(one.origin.parentUid ?? one.origin.cascade)]));
  }

  private async described(deletions: readonly FiledDeletion[]): Promise<DeletedObject[]> {
    const parents = await this.parentsOf(deletions);
    return deletions.map((deletion) => describe(deletion, parents.get(deletion)?.record));
  }

  private async visible(deletions: FiledDeletion[]): Promise<FiledDeletion[]> {
    await this.viewer.review(deletions.map(({ record }) => record));
    return deletions.filter(({ record }) => this.viewer.sees(record));
  }

  private async visibleScopes<Entry extends Scope>(entries: Entry[]): Promise<Entry[]> {
    await this.viewer.review(entries.map(standInFor));
    return entries.filter((entry) => this.viewer.sees(standInFor(entry)));
  }
}
