import { hash } from 'node:crypto';
import type { Diagnosed } from '@/lib/diagnosis/diagnosis';
import { isGraver, membersOf } from '@/lib/diagnosis/findings/members';
import { byIdentity } from '@/lib/model/by-identity';
import type { Acceptance } from '@/lib/model/diagnosis/acceptance';
import type { Terms } from '@/lib/model/history/sighting';

const digestsOf = byIdentity(({ finding, affected }: Diagnosed) =>
  Array.from(membersOf(finding, affected), (member) => hash('sha256', member, 'base64url').slice(0, 12)),
);
const coveredBy = byIdentity(({ members }: Terms) => new Set(members));

export function termsFor(found: Diagnosed, acceptance: Acceptance): Terms {
  return { acceptance, severity: found.finding.severity, members: digestsOf(found) };
}

/** Whoever accepted it had the right to update those objects and no others, so any other object makes it worse. */
function isWorse(found: Diagnosed, terms: Terms): boolean {
  const covered = coveredBy(terms);
  return (
    isGraver(found.finding.severity, terms.severity) || digestsOf(found).some((one) => !covered.has(one))
  );
}

/** The acceptance as it stands. One that has lapsed stays so. */
export function standingOf(terms: Terms, found: Diagnosed, now: number): Acceptance {
  const { acceptance } = terms;
  if (acceptance.lapsed) return acceptance;
  if (acceptance.until !== undefined && Date.parse(acceptance.until) <= now)
    return { ...acceptance, lapsed: 'expired' };
  return isWorse(found, terms) ? { ...acceptance, lapsed: 'worse' } : acceptance;
}
