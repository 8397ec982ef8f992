import { ByInputs } from '@/lib/model/by-identity';
import type { Finding } from '@/lib/model/diagnosis/finding';
import type { Ref } from '@/lib/model/objects/ref';

export interface Identified {
  finding: Finding;
  affected: readonly Ref[];
}

const renamed = new ByInputs<Identified>();

export function withId<Found extends Identified>(found: Found, id = found.finding.id): Found {
  if (id === found.finding.id) return found;
  return renamed.get([found, id], () => ({ ...found, finding: { ...found.finding, id } })) as Found;
}

function handlesOf({ finding, affected }: Identified): string[] {
  const lead = finding.type === 'stuck-deletion' ? affected.slice(0, 1).map(({ uid }) => uid) : [];
  return [...finding.causes.map(({ key }) => key), ...lead].map((handle) => `${finding.type} ${handle}`);
}

/**
 * An id is made from a finding's causes, and those change as they are cleared one by one. A finding that still has a
 * cause or its first object from last time is the same trouble, and keeps the id that it had.
 */
export function keepIds<Found extends Identified>(
  previous: readonly Found[],
  next: readonly Found[],
): Found[] {
  // Most are untouched, which shows in their very list of objects.
  const idByObjects = new Map(previous.map(({ affected, finding }) => [affected, finding.id]));
  const untouched = next.map(({ affected }) => idByObjects.get(affected));
  const taken = new Set(untouched);
  const idByHandle = new Map(
    previous
      .filter(({ finding }) => !taken.has(finding.id))
      .flatMap((old) => handlesOf(old).map((handle) => [handle, old.finding.id] as const)),
  );
  const inherited = next.map((diagnosed, index) => {
    const id =
      untouched[index] ??
      handlesOf(diagnosed)
        .map((handle) => idByHandle.get(handle))
        .find((old) => old !== undefined && !taken.has(old));
    taken.add(id);
    return id;
  });
  return next.map((diagnosed, index) => {
    let id = inherited[index] ?? diagnosed.finding.id;
    while (inherited[index] === undefined && taken.has(id)) id += '0';
    taken.add(id);
    return withId(diagnosed, id);
  });
}
