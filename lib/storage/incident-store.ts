import { randomBytes } from 'node:crypto';
import type { Kysely } from 'kysely';
import type { AuditEntry } from '@/lib/model/actions/audit';
import type { IncidentHeader, Scene } from '@/lib/model/history/incident';
import { Problem } from '@/lib/model/errors/problem';
import type { Database } from './database';
import { cursorOf, isAfterCursor, type Listed, matchesWords, searchText } from './listing';
import type { Tables } from './tables';

const LIGHT_COLUMNS = ['id', 'owner', 'title', 'notes', 'captured_at', 'revision', 'header'] as const;

/** An incident without its scene, which is large. */
export interface IncidentCard {
  id: string;
  /** The signed-in user who shared or imported it; empty without sign-in. */
  owner: string;
  title: string;
  notes: string;
  revision: number;
  header: IncidentHeader;
}

interface Contents {
  scene: Scene;
  /** Those that came in its file. This server's own are in the audit log. */
  importedActions: AuditEntry[];
}

export type StoredIncident = IncidentCard & Contents;
export type NewIncident = Omit<StoredIncident, 'id' | 'revision'>;

function cardOf(row: Pick<Tables['incidents'], (typeof LIGHT_COLUMNS)[number]>): IncidentCard {
  const { id, owner, title, notes, revision } = row;
  return { id, owner, title, notes, revision, header: JSON.parse(row.header) as IncidentHeader };
}

function searchOf({ title, notes, header }: Pick<IncidentCard, 'title' | 'notes' | 'header'>): string {
  const { object, cluster, capturedBy } = header;
  const name = `${object.namespace ?? ''}/${object.name}`;
  return searchText(title, notes, object.kind, name, cluster.name, capturedBy);
}

async function find(db: Kysely<Tables>, id: string): Promise<StoredIncident> {
  const row = await db.selectFrom('incidents').selectAll().where('id', '=', id).executeTakeFirst();
  if (!row) throw new Problem(404, 'There is no such incident. It was deleted, or the link is incomplete.');
  return { ...cardOf(row), ...(JSON.parse(row.evidence) as Contents) };
}

/** 128 random bits, in hex so that no chat program takes part of a link for markup. */
export function newIncidentId(): string {
  return randomBytes(16).toString('hex');
}

export async function addIncident(db: Kysely<Tables>, id: string, incident: NewIncident): Promise<void> {
  const { owner, title, notes, header, scene, importedActions } = incident;
  const row: Tables['incidents'] = {
    id,
    owner,
    title,
    notes,
    captured_at: Date.parse(header.capturedAt),
    revision: 1,
    search: searchOf(incident),
    header: JSON.stringify(header),
    evidence: JSON.stringify({ scene, importedActions } satisfies Contents),
  };
  await db.insertInto('incidents').values(row).execute();
}

/** Incidents are kept until they are deleted. It checks no rights. */
export class IncidentStore {
  constructor(private readonly database: Database) {}

  /** Resolves to its id. */
  async add(incident: NewIncident): Promise<string> {
    const id = newIncidentId();
    await this.database.write((db) => addIncident(db, id, incident));
    return id;
  }

  get(id: string): Promise<StoredIncident> {
    return this.database.read((db) => find(db, id));
  }

  async list(words: string | undefined, limit: number, cursor?: string): Promise<Listed<IncidentCard>[]> {
    const rows = await this.database.read((db) => {
      let query = db.selectFrom('incidents').select(LIGHT_COLUMNS);
      if (words) query = query.where(matchesWords(words));
      if (cursor) query = query.where(isAfterCursor('captured_at', cursor));
      return query.orderBy('captured_at', 'desc').orderBy('id', 'desc').limit(limit).execute();
    });
    return rows.map((row) => ({ item: cardOf(row), cursor: cursorOf(row.captured_at, row.id) }));
  }

  /** Resolves to false, and changes nothing, if the stored incident is no longer at `edited.revision`. */
  async update(edited: IncidentCard): Promise<boolean> {
    const { id, title, notes, revision } = edited;
    const { numUpdatedRows } = await this.database.write((db) =>
      db
        .updateTable('incidents')
        .set({ title, notes, search: searchOf(edited), revision: revision + 1 })
        .where((where) => where.and({ id, revision }))
        .executeTakeFirstOrThrow(),
    );
    return numUpdatedRows > 0;
  }

  async remove(id: string): Promise<void> {
    await this.database.write((db) => db.deleteFrom('incidents').where('id', '=', id).execute());
  }
}
