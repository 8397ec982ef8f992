import type { Diagnosed } from '@/lib/diagnosis/diagnosis';
import { isInForce } from '@/lib/model/diagnosis/acceptance';
import type { Notice, Sighting } from '@/lib/model/history/sighting';
import { type NewIncident, newIncidentId } from '@/lib/storage/incident-store';
import type { Amendment } from '@/lib/storage/ledger-store';
import { GIVE_UP_AFTER_MS } from './courier';
import type { Ledger } from './ledger';
import { commonNamespaceOf, MAX_LINES } from './message';

/** An incident can take megabytes, and a message has room for only so many links. */
const FROZEN_A_MINUTE = 2 * MAX_LINES;
const MINUTE_MS = 60_000;

export interface Stage {
  /** Nothing if none of its objects is there to look at. */
  freeze(found: Diagnosed): Promise<NewIncident | undefined>;
  incidentUrl(id: string): string;
  liveUrl(found: Diagnosed): string;
}

function eventOf({ terms, wasThere, firstSeen }: Sighting): Notice['event'] {
  // An old one has gone untold because no server had a URL.
  return (
    terms?.acceptance.lapsed ?? (wasThere || Date.now() - firstSeen > GIVE_UP_AFTER_MS ? 'found' : 'new')
  );
}

/** Queues one notice for each finding that matters. The notice, its incident and the word that it is told are one write. */
export class Announcer {
  private frozenAt: number[] = [];

  constructor(
    private readonly ledger: Ledger,
    private readonly stage: Stage,
  ) {}

  async announce(): Promise<void> {
    const untold = this.untold();
    if (untold.length === 0) return;
    this.frozenAt = this.frozenAt.filter((at) => at > Date.now() - MINUTE_MS);
    const frozen = new Map<string, NewIncident | undefined>(
      untold.map(({ sighting }) => [sighting.id, undefined]),
    );
    for (const { found, sighting } of untold.slice(0, FROZEN_A_MINUTE - this.frozenAt.length)) {
      this.frozenAt.push(Date.now());
      frozen.set(sighting.id, await this.stage.freeze(found));
    }
    await this.ledger.amend(() => this.telling(frozen));
  }

  /** Worst first. */
  private untold(): ReturnType<Ledger['sighted']> {
    return this.ledger
      .sighted()
      .filter(
        ({ found: { finding }, sighting: { toldAs, terms } }) =>
          toldAs === undefined &&
          finding.severity !== 'info' &&
          !finding.stale &&
          !isInForce(terms?.acceptance),
      );
  }

  /** Another replica may have told some meanwhile. */
  private telling(frozen: ReadonlyMap<string, NewIncident | undefined>): Amendment {
    const amendment: Required<Pick<Amendment, 'sightings' | 'notices' | 'incidents'>> = {
      sightings: [],
      notices: [],
      incidents: [],
    };
    for (const { found, sighting } of this.untold().filter((one) => frozen.has(one.sighting.id))) {
      const { severity, title, brief } = found.finding;
      const [id, incident] = [newIncidentId(), frozen.get(sighting.id)];
      const url = incident ? this.stage.incidentUrl(id) : this.stage.liveUrl(found);
      if (incident) amendment.incidents.push([id, incident]);
      amendment.sightings.push({ ...sighting, toldAs: url });
      amendment.notices.push({
        event: eventOf(sighting),
        severity,
        title,
        brief,
        namespace: commonNamespaceOf(found.affected),
        url,
      });
    }
    return amendment;
  }
}
