import type { Finding } from '@/lib/model/diagnosis/finding';
import type { Ref } from '@/lib/model/objects/ref';

export interface Identified {
  finding: Finding;
  affected: readonly Ref[];
}

export function withId<Found extends Identified>(found: Found, id = found.finding.id): Found {
  return id === found.finding.id ? found : { ...found, finding: { ...found.finding, id } };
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
  const idByHandle = new Map(
    previous.flatMap((old) => handlesOf(old).map((handle) => [handle, old.finding.id] as const)),
  );
  const taken = new Set<string>();
  const inherited = next.map((diagnosed) => {
    const id = handlesOf(diagnosed)
      .map((handle) => idByHandle.get(handle))
      .find((old) => old !== undefined && !taken.has(old));
    if (id !== undefined) taken.add(id);
    return id;
  });
  return next.map((diagnosed, index) => {
    let id = inherited[index] ?? diagnosed.finding.id;
    while (inherited[index] === undefined && taken.has(id)) id += '0';
    taken.add(id);
    return withId(diagnosed, id);
  });
}
