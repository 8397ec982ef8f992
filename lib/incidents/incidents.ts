import type { auditEndpoint } from '@/lib/model/api/audit';
import type { BodyOf, QueryOf } from '@/lib/model/api/endpoint';
import type {
  editIncidentEndpoint,
  IncidentLink,
  incidentsEndpoint,
  shareIncidentEndpoint,
} from '@/lib/model/api/incidents';
import { type AuditEntry, auditEntrySchema } from '@/lib/model/actions/audit';
import {
  type Aftermath,
  type Incident,
  INCIDENT_FORMAT,
  INCIDENT_VERSION,
  type IncidentFile,
  incidentHeaderSchema,
  type IncidentSummary,
} from '@/lib/model/history/incident';
import { Problem } from '@/lib/model/errors/problem';
import { compareText } from '@/lib/model/objects/ref';
import { accountOf, type Caller } from '@/lib/model/access/viewer';
import type { IncidentCard, NewIncident, StoredIncident } from '@/lib/storage/incident-store';
import { searchText } from '@/lib/storage/listing';
import type { Storage } from '@/lib/storage/storage';
import { compareWithNow } from './aftermath';
import { freeze } from './freeze';
import { readIncidentFile } from './incident-file';
import type { ClusterLookup } from './observed';
import { postmortemOf } from './postmortem';
import { StoredAccess } from './stored-access';
import { objectsOf, sceneFor } from './scene';
import { type Page, visiblePage } from './visible-page';

const MAX_ACTIONS = 1000;
/** Within what one statement may bind. */
const MAX_WATCHED_OBJECTS = 10_000;

/** As much of an incident as its reader may see, with the objects whose writes belong to it. */
type Readable = StoredIncident & { objectUids: string[] };

export interface Visit {
  caller: Caller;
  /** The base of links, without a closing slash. */
  baseUrl: string;
  /** Such links work on this machine only. */
  loopback: boolean;
}

/** By what its reader is shown, so that a search reveals nothing that was redacted. */
function showsWords(
  { description, object, user, cluster, outcome, runbook }: AuditEntry,
  words: string,
): boolean {
  const text = searchText(
    description.summary,
    `${object.namespace ?? ''}/${object.name}`,
    user,
    cluster.name,
    outcome ?? 'no outcome',
    runbook?.title.summary,
  );
  return searchText(words)
    .split(/\s+/)
    .every((word) => text.includes(word));
}

/** Incidents as one caller may use them, for the length of one request. */
export class Incidents {
  private readonly access: StoredAccess;

  constructor(
    private readonly storage: Storage,
    private readonly lookup: ClusterLookup,
    private readonly visit: Visit,
  ) {
    this.access = new StoredAccess(visit.caller, lookup);
  }

  /** Resolves once the incident is durable. */
  async share({ cluster, ...wanted }: BodyOf<typeof shareIncidentEndpoint>): Promise<IncidentLink> {
    const { lookup, visit } = this;
    const observed = await lookup.named(visit.caller, cluster, wanted);
    return this.add(await freeze(observed, wanted, () => lookup.nameOf(visit.caller, cluster)));
  }

  async import(bytes: Uint8Array): Promise<IncidentLink> {
    const { title, notes, scene, actions, ...rest } = readIncidentFile(bytes);
    const imported = { at: new Date().toISOString(), by: await this.lookup.nameOf(this.visit.caller) };
    const header = incidentHeaderSchema.parse({ ...rest, imported });
    return this.add({ title, notes, header, scene, importedActions: actions });
  }

  list({ q, ...paging }: QueryOf<typeof incidentsEndpoint>): Promise<Page<IncidentSummary>> {
    return visiblePage(
      paging,
      (limit, cursor) => this.storage.incidents.list(q, limit, cursor),
      async (card) => {
        const mayRead =
          this.access.isKeeperOf(card) || (await this.access.viewerOf(card.header, card.header.object));
        return mayRead ? this.summaryOf(card) : undefined;
      },
    );
  }

  async get(id: string): Promise<Incident> {
    return this.incidentOf(await this.read(id));
  }

  async edit(id: string, { revision, title, notes }: BodyOf<typeof editIncidentEndpoint>): Promise<Incident> {
    const stored = await this.keep(id);
    const edited = { ...stored, title: title ?? stored.title, notes: notes ?? stored.notes };
    if (!(await this.storage.incidents.update({ ...edited, revision: revision ?? stored.revision }))) {
      throw new Problem(409, 'Somebody else has edited this incident meanwhile. Your change was not saved.');
    }
    return this.incidentOf({ ...edited, revision: stored.revision + 1 });
  }

  async remove(id: string): Promise<{ id: string }> {
    await this.keep(id);
    await this.storage.incidents.remove(id);
    return { id };
  }

  async aftermath(id: string): Promise<Aftermath> {
    return this.aftermathOf(await this.read(id));
  }

  async file(id: string): Promise<IncidentFile> {
    const stored = await this.read(id);
    const { title, notes, scene, header } = stored;
    const { actions } = await this.actionsSince(stored);
    return { format: INCIDENT_FORMAT, version: INCIDENT_VERSION, title, notes, ...header, scene, actions };
  }

  async markdown(id: string): Promise<string> {
    const stored = await this.read(id);
    return postmortemOf(this.incidentOf(stored), await this.aftermathOf(stored));
  }

  audit({ limit, cursor, ...filter }: QueryOf<typeof auditEndpoint>): Promise<Page<AuditEntry>> {
    return visiblePage(
      { limit, cursor },
      (size, after) => this.storage.audit.list(filter, size, after),
      async (stored) => {
        const entry = await this.access.entry(stored);
        return entry && showsWords(entry, filter.q ?? '') ? entry : undefined;
      },
    );
  }

  private get owner(): string {
    return accountOf(this.visit.caller) ?? '';
  }

  private urlOf(id: string): string {
    return `${this.visit.baseUrl}/incidents/${id}`;
  }

  private async add(incident: Omit<NewIncident, 'owner'>): Promise<IncidentLink> {
    const id = await this.storage.incidents.add({ ...incident, owner: this.owner });
    return { id, url: this.urlOf(id), loopback: this.visit.loopback };
  }

  /** As much of it as the caller may see. */
  private async read(id: string): Promise<Readable> {
    const whole = await this.storage.incidents.get(id);
    const listed = [whole.header.object, ...objectsOf(whole.scene)].map(({ uid }) => uid);
    const stored = {
      ...whole,
      objectUids: [...listed, ...(whole.scene.otherUids ?? [])].slice(0, MAX_WATCHED_OBJECTS),
    };
    if (this.access.isKeeperOf(stored)) return stored;
    const viewer = await this.access.viewerOf(stored.header, stored.header.object);
    if (!viewer) {
      throw new Problem(
        403,
        'You may not see the object that this incident is about, or your rights cannot be checked because its cluster cannot be reached. Its author or an admin can open it.',
      );
    }
    const scene = await sceneFor(viewer, stored.scene);
    const importedActions = await viewer.redact(
      auditEntrySchema.array(),
      stored.importedActions.filter(({ object }) => viewer.sees(object)),
    );
    return { ...stored, scene, importedActions };
  }

  private async keep(id: string): Promise<StoredIncident> {
    const stored = await this.storage.incidents.get(id);
    if (this.access.isKeeperOf(stored)) return stored;
    throw new Problem(403, 'Only its author or an admin may change or delete an incident.');
  }

  private summaryOf(card: IncidentCard): IncidentSummary {
    const { id, title, header } = card;
    return { id, url: this.urlOf(id), title, ...header, editable: this.access.isKeeperOf(card) };
  }

  private incidentOf(stored: StoredIncident): Incident {
    const { notes, revision, scene } = stored;
    return { ...this.summaryOf(stored), notes, revision, scene };
  }

  private async aftermathOf(stored: Readable): Promise<Aftermath> {
    const { header, scene, owner } = stored;
    const wasSeenHere = owner === this.owner && !header.imported;
    const comparison = await compareWithNow(header, scene, await this.access.observe(header), wasSeenHere);
    return { ...comparison, ...(await this.actionsSince(stored)) };
  }

  private async actionsSince({
    header,
    objectUids,
    importedActions,
  }: Readable): Promise<Pick<Aftermath, 'actions' | 'moreActions' | 'withheldActions'>> {
    let withheldActions: true | undefined;
    const since = header.past?.at ?? header.capturedAt;
    const { items, next } = await visiblePage(
      { limit: MAX_ACTIONS },
      (limit, cursor) => this.storage.audit.list({ objectUids, since }, limit, cursor),
      async (stored) => {
        const entry = await this.access.entry(stored);
        // A file may name any UID, and must not be a way to learn what was written to it.
        if (!entry && !header.imported) withheldActions = true;
        return entry;
      },
    );
    const actions = [...new Map([...importedActions, ...items].map((entry) => [entry.id, entry])).values()];
    return {
      actions: actions.sort((a, b) => compareText(b.startedAt, a.startedAt)).slice(0, MAX_ACTIONS),
      moreActions: next !== undefined || actions.length > MAX_ACTIONS,
      withheldActions,
    };
  }
}
