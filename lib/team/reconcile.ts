import { randomUUID } from 'node:crypto';
import type { Diagnosed } from '@/lib/diagnosis/diagnosis';
import { fateOf } from '@/lib/diagnosis/findings/fate';
import { type Context, SETTLE_MS } from '@/lib/graph/context';
import { scopesIn } from '@/lib/graph/coverage';
import { byIdentity } from '@/lib/model/by-identity';
import { isInForce } from '@/lib/model/diagnosis/acceptance';
import { type PastFinding, pastFindingSchema } from '@/lib/model/diagnosis/past-finding';
import type { Notice, Sighting } from '@/lib/model/history/sighting';
import { groupKindOf } from '@/lib/model/objects/ref';
import type { Amendment } from '@/lib/storage/ledger-store';
import type { Match } from './matching';
import { commonNamespaceOf } from './message';
import { standingOf } from './terms';

/** Longer than a replica lags, and than an object is out of a finding on its way to another. */
export const RESOLVED_AFTER_MS = 10_000;

/** The findings of a cluster that is connected and has been read, beside what is on record. */
export interface Comparison {
  context: Context;
  findings: readonly Diagnosed[];
  matches: ReadonlyMap<Diagnosed, Match>;
  open: Iterable<Sighting>;
  readScopes?: readonly string[];
  /** When this process first had a finding. */
  noticedAt(found: Diagnosed): number;
  /** Whether this process has already compared that very state of it. */
  isUnchanged(found: Diagnosed): boolean;
  now: number;
}

const pastOf = byIdentity(({ finding, affected }: Diagnosed): PastFinding => {
  const firstOfEach = <Item>(items: readonly Item[], keyOf: (item: Item) => string): Item[] =>
    [...Map.groupBy(items, keyOf).values()].flatMap((alike) => alike.slice(0, 1));
  const scopes = firstOfEach(affected, (object) => `${groupKindOf(object)} ${object.namespace ?? ''}`);
  return pastFindingSchema.parse({
    ...finding,
    objects: firstOfEach([...finding.objects, ...scopes], ({ uid }) => uid),
    causes: firstOfEach(finding.causes, ({ key }) => key),
    hasEveryScope: true,
  });
});

/** The same sighting, unless there is something to write. */
function continued(sighting: Sighting, found: Diagnosed, comparison: Comparison): Sighting {
  let next = sighting;
  const { terms } = sighting;
  const acceptance = terms && standingOf(terms, found, comparison.now);
  // It comes back, so it is told again.
  if (terms && acceptance && acceptance !== terms.acceptance)
    next = { ...next, terms: { ...terms, acceptance }, toldAs: undefined };
  if (found.finding.stale) return next;
  if (sighting.overSince !== undefined) next = { ...next, overSince: undefined };
  // Replicas that see different parts of a finding would otherwise overwrite each other for ever.
  if (comparison.isUnchanged(found)) return next;
  const finding = { ...pastOf(found), id: sighting.finding.id };
  return JSON.stringify(finding) === JSON.stringify(sighting.finding) ? next : { ...next, finding };
}

function ending(sighting: Sighting, { context, now }: Comparison): Sighting {
  const { overSince } = sighting;
  if (fateOf(context, sighting.finding) !== 'resolved') return sighting;
  if (overSince === undefined) return { ...sighting, overSince: now };
  return now - overSince < RESOLVED_AFTER_MS ? sighting : { ...sighting, resolvedAt: now };
}

function resolutionOf({ resolvedAt, toldAs: url, terms, finding }: Sighting): Notice[] {
  if (resolvedAt === undefined || url === undefined || isInForce(terms?.acceptance)) return [];
  const { severity, title, objects } = finding;
  return [{ event: 'resolved', severity, title, namespace: commonNamespaceOf(objects), url }];
}

/** What must be written for the record to follow the findings. Nothing if it does. */
export function reconcile(comparison: Comparison): Amendment | undefined {
  const { context, findings, matches, readScopes } = comparison;
  const { graph } = context;
  const known = new Set(readScopes);
  const kinds = graph.kinds().map(({ groupKind }) => groupKind);
  const opened = scopesIn(graph, kinds, 'live').filter((scope) => !known.has(scope));
  // What shows as a kind first comes into sight has not arisen now, unless its object has.
  const wasThere = ({ affected: [first] }: Diagnosed): boolean =>
    !readScopes ||
    (opened.length > 0 && (graph.object(first?.uid ?? '')?.createdAt ?? 0) < graph.now() - SETTLE_MS);

  const sightings: Sighting[] = [];
  const unclaimed = new Set(comparison.open);
  for (const found of findings) {
    const { sighting, isOffshoot } = matches.get(found) ?? {};
    if (sighting && !isOffshoot) {
      unclaimed.delete(sighting);
      const next = continued(sighting, found, comparison);
      if (next !== sighting) sightings.push(next);
    } else if (!found.finding.stale) {
      const origin = sighting ?? {
        firstSeen: comparison.noticedAt(found),
        wasThere: wasThere(found) || undefined,
      };
      sightings.push({ ...origin, id: randomUUID(), finding: pastOf(found), overSince: undefined });
    }
  }
  for (const sighting of unclaimed) {
    const next = ending(sighting, comparison);
    if (next !== sighting) sightings.push(next);
  }
  const hasOpened = opened.length > 0;
  if (sightings.length === 0 && !hasOpened) return undefined;
  return {
    sightings,
    readScopes: hasOpened ? [...known, ...opened] : undefined,
    notices: sightings.flatMap(resolutionOf),
  };
}
