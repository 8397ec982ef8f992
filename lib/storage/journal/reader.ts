import { type Expression, type RawBuilder, type SelectQueryBuilder, sql, type SqlBool } from 'kysely';
import type { Span } from '@/lib/model/history/deletion';
import type { GroupKind } from '@/lib/model/objects/ref';
import type { Database } from '../database';
import type { Tables } from '../tables';
import { inChunks } from '../chunks';
import { type Match, matching, nameWordOf } from './matching';
import { deletionOf, type FiledDeletion, idOf, stateOf, type StoredState } from './rows';
import { IS_NOTABLE } from './schema';
import type { Filing } from './writer';

const FEW = 10_000;
const ALL = sql<SqlBool>`true`;

type Rows = SelectQueryBuilder<Tables, 'deletions', object>;

export interface Scope {
  kind: GroupKind;
  place: string;
}
export type Count = Partial<Scope> & { routine: number; count: number };
export type Position = Pick<Filing, 'at' | 'cascade_id'>;

/** Reads one cluster's deletions, each query by an index. */
export class DeletionReader {
  constructor(
    private readonly database: Database,
    private readonly journal: number,
  ) {}

  async byIds(ids: readonly number[]): Promise<FiledDeletion[]> {
    return (await inChunks(ids, (chunk) => this.deletions((rows) => rows.where('id', 'in', chunk)))).flat();
  }

  async byUids(uids: readonly string[]): Promise<FiledDeletion[]> {
    const wanted = new Set(uids);
    return (await this.byIds([...wanted].map(idOf))).filter(({ record }) => wanted.has(record.uid));
  }

  /** Those of these names, of any kind and place, that had not gone by a moment. */
  async namedSince(names: readonly string[], moment: number): Promise<FiledDeletion[]> {
    const hadNotGone = sql<SqlBool>`coalesce(gone_at, ${moment}) >= ${moment}`;
    const chunks = await inChunks(names, (chunk) =>
      this.deletions((rows) => rows.where('name', 'in', chunk).where(hadNotGone)),
    );
    return chunks.flat();
  }

  /** Those that have gone, newest first: of one kind in one place, or of any. */
  named(name: string, scope: Scope | undefined, limit: number): Promise<FiledDeletion[]> {
    return this.deletions((rows) =>
      rows
        .where('name', '=', name)
        .where(scope ? isIn([scope]) : ALL)
        .where('gone_at', 'is not', null)
        .orderBy('created_at', 'desc')
        .limit(limit),
    );
  }

  /** Those that existed at a moment and have gone since, in some places or in all. */
  outlived(moment: number, places?: readonly string[]): Promise<FiledDeletion[]> {
    return this.deletions((rows) =>
      rows.where(isAt(places)).where('gone_at', '>', moment).where('created_at', '<=', moment),
    );
  }

  /** For each object that existed at a moment: the states that the first writes after it replaced. */
  async statesAfter(moment: number, places?: readonly string[]): Promise<StoredState[]> {
    const rows = await this.database.read((db) => {
      const first = db
        .selectFrom('earlier_states')
        .select(({ fn }) => ['id', fn.min('at').as('at')])
        .where('journal', '=', this.journal)
        .where(isAt(places))
        .where('at', '>', moment)
        .where('created_at', '<=', moment)
        .groupBy(sql`id + 0`)
        .groupBy('id');
      return db
        .selectFrom('earlier_states')
        .selectAll()
        .where('journal', '=', this.journal)
        .where(sql<SqlBool>`(id, at + 0) in ${first}`)
        .execute();
    });
    return rows.map(stateOf);
  }

  /** The cascades with a member that matches, newest first. Routine ones match by the start of a name only. */
  async cascades(
    routine: boolean,
    match: Match,
    after: Position | undefined,
    limit: number,
  ): Promise<Filing[]> {
    const tier = routine ? await this.routineRows(match) : IS_NOTABLE;
    const rows = await this.read((all) =>
      all
        .select(['at', 'cascade_id'])
        .distinct()
        .where(tier)
        .where(after ? sql<SqlBool>`(at, cascade_id) < (${after.at}, ${after.cascade_id})` : ALL)
        .where(matching(match))
        .orderBy('at', 'desc')
        .orderBy('cascade_id', 'desc')
        .limit(limit)
        .execute(),
    );
    return rows.map((row) => ({ ...row, routine: Number(routine) }));
  }

  /** How many of a cascade's objects have gone, by kind and place. */
  census(filing: Filing): Promise<(Scope & { count: number })[]> {
    return this.read((rows) =>
      within(rows, filing)
        .select(({ fn }) => ['kind', 'place', fn.count<number>('gone_at').as('count')])
        .groupBy(['kind', 'place'])
        .execute(),
    );
  }

  /** In the order in which they went. `scopes` limits them to some kinds and places. */
  members(filing: Filing, limit: number, scopes?: readonly Scope[], match?: Match): Promise<FiledDeletion[]> {
    return this.deletions((rows) =>
      within(rows, filing)
        .where(scopes ? isIn(scopes) : ALL)
        .where(matching(match ?? { words: [] }))
        .orderBy(sql`coalesce(gone_at, 0)`)
        .limit(limit),
    );
  }

  /** How many objects went in a stretch. To tell them by kind and place takes ten times as long. */
  counts({ from, to }: Span, place: string | undefined, byScope: boolean): Promise<Count[]> {
    const time = place === undefined ? 'at' : 'gone_at';
    const groups = byScope ? (['routine', 'kind', 'place'] as const) : (['routine'] as const);
    return this.read((rows) =>
      rows
        .select(({ fn }) => [...groups, fn.countAll<number>().as('count')])
        .where(place === undefined ? sql<SqlBool>`routine in (0, 1)` : sql<SqlBool>`place = ${place}`)
        .where(time, '>=', from)
        .where(time, '<', to)
        .groupBy(place === undefined ? groups : [sql`routine + 0`, ...groups])
        .execute(),
    );
  }

  /**
   * A few are found by their names or their place, and then sorted. Many are met sooner by going back in time. A column
   * that is part of an expression keeps the planner off its index.
   */
  private async routineRows(match: Match): Promise<Expression<SqlBool>> {
    const prefix = nameWordOf(match);
    if (prefix === undefined && match.place === undefined) return sql`routine = 1`;
    const fits = (suffix: RawBuilder<unknown>): Expression<SqlBool> =>
      prefix === undefined
        ? sql`place ${suffix} = ${match.place}`
        : sql`name ${suffix} >= ${prefix} and name ${suffix} < ${`${prefix}\u{10FFFF}`}`;
    const beyond = await this.read((rows) =>
      rows
        .select('journal')
        .where(fits(sql``))
        .limit(1)
        .offset(FEW)
        .execute(),
    );
    return beyond.length === 0
      ? sql`routine + 0 = 1 and ${fits(sql``)}`
      : sql`routine = 1 and ${fits(sql`|| ''`)}`;
  }

  private async deletions(narrow: (rows: Rows) => Rows): Promise<FiledDeletion[]> {
    return (await this.read((rows) => narrow(rows).selectAll().execute())).map(deletionOf);
  }

  private read<Result>(query: (rows: Rows) => Promise<Result>): Promise<Result> {
    return this.database.read((db) => query(db.selectFrom('deletions').where('journal', '=', this.journal)));
  }
}

function within(rows: Rows, { routine, at, cascade_id }: Filing): Rows {
  return rows.where((where) => where.and({ routine, at, cascade_id }));
}

function isIn(scopes: readonly Scope[]): Expression<SqlBool> {
  return sql`kind || '/' || place in (${sql.join(['', ...scopes.map(({ kind, place }) => `${kind}/${place}`)])})`;
}

/** With every place it still names the column, so that the index of places is read and not the rows. */
function isAt(places: readonly string[] | undefined): Expression<SqlBool> {
  if (!places) return sql`place >= ''`;
  return places.length > 0 ? sql`place in (${sql.join(places)})` : sql`false`;
}
