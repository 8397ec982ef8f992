import { lookup, perFinalizer } from '@/lib/graph/context';
import { matchGlob } from '@/lib/model/controllers/names';
import type { GroupKind } from '@/lib/model/objects/ref';
import { type Entry, entrySchema } from './entry';
import bundled from './finalizers.json' with { type: 'json' };

const BUNDLED = bundled.map((entry) => entrySchema.parse(entry));

export interface Known {
  entry: Entry;
  /** What the `*` of the entry's name stands for. */
  suffix: string;
}

/** The user's entries win over the bundled ones; among each, an exact name wins, then the longest pattern. */
export class Catalogue {
  private readonly entries: Entry[];

  constructor(userEntries: Entry[] = []) {
    const specificity = ({ name }: Entry): number =>
      name.includes('*') ? name.length : Number.MAX_SAFE_INTEGER;
    this.entries = [userEntries, BUNDLED].flatMap((entries) =>
      entries.toSorted((a, b) => specificity(b) - specificity(a)),
    );
    // A user's pattern must not make Kubernetes' own finalizers look like an operator's.
    this.entries.sort((a, b) => Number(b.builtIn ?? false) - Number(a.builtIn ?? false));
  }

  find(finalizer: string, groupKind: GroupKind): Known | undefined {
    for (const entry of this.entries) {
      const suffix = matchGlob(entry.name, finalizer);
      if (suffix === undefined) continue;
      if (entry.kinds?.some((kind) => matchGlob(kind, groupKind) !== undefined) ?? true)
        return { entry, suffix };
    }
    return undefined;
  }
}

const catalogueOf = lookup(({ config }) => new Catalogue(config.finalizers));

export const knownAs = perFinalizer((context, finalizer, groupKind): Known | undefined =>
  catalogueOf(context).find(finalizer, groupKind),
);
