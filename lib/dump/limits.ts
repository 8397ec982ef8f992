import { Problem } from '@/lib/model/errors/problem';
import { formatCount } from '@/lib/model/text/sentence';

const MIB = 2 ** 20;
const ADVICE = '`ownerscope dump` writes a much smaller file.';

export interface Limits {
  /** Of one JSON or zip file, once unpacked. V8's strings end at 512 MiB. */
  fileBytes: number;
  /** Of the YAML in one file, which takes about ten times as long to read. */
  yamlBytes: number;
  /** Of all that is read or unpacked. */
  totalBytes: number;
  files: number;
  /** Documents, and entries of their lists, whatever they hold. */
  entries: number;
  /** Outside any document. */
  lines: number;
  kinds: number;
  /** Scalars, objects and lists in all. They are counted from above, before they are parsed. */
  values: number;
  /** Of what is parsed at once: one object, or a list without its entries. etcd stores up to 1.5 MiB. */
  objectBytes: number;
  objectValues: number;
  /** Of what is kept, as `weightOf` estimates it. */
  keptBytes: number;
  /** Of objects and lists within one document. */
  nesting: number;
  /** Of gzip, tar and zip within one another: a .tar.gz is two. */
  layers: number;
}

export const FILE_LIMITS: Limits = {
  fileBytes: 480 * MIB,
  yamlBytes: 160 * MIB,
  totalBytes: 2048 * MIB,
  files: 200_000,
  entries: 2_000_000,
  lines: 1_000_000,
  kinds: 10_000,
  values: 200_000_000,
  objectBytes: 16 * MIB,
  objectValues: 1_000_000,
  keptBytes: 2048 * MIB,
  nesting: 200,
  layers: 4,
};

/** Lower, since a server shares its memory with the clusters that it watches. */
export const UPLOAD_LIMITS: Limits = {
  ...FILE_LIMITS,
  fileBytes: 128 * MIB,
  yamlBytes: 32 * MIB,
  totalBytes: 512 * MIB,
  entries: 250_000,
  values: 20_000_000,
  keptBytes: 256 * MIB,
};

export function tooLarge(what: string, limit: number): Problem {
  const size = limit >= MIB ? `${Math.round(limit / MIB)} MiB` : `${limit} bytes`;
  return new Problem(413, `${what} is over the limit of ${size}. ${ADVICE}`);
}

/** About how many bytes of heap a plain value takes. */
function weightOf(value: unknown): number {
  if (typeof value === 'string') return 16 + value.length;
  if (typeof value !== 'object' || value === null) return 0;
  let weight = 32;
  if (Array.isArray(value)) for (const child of value) weight += 8 + weightOf(child);
  else for (const [key, child] of Object.entries(value)) weight += 16 + key.length + weightOf(child);
  return weight;
}

const NOUNS = {
  files: 'files',
  entries: 'objects',
  lines: 'lines that belong to no document',
  kinds: 'kinds',
  values: 'values',
};

/** What one dump has used of its limits. Each method throws a `Problem` once one is passed. */
export class Budget {
  private readonly used = { files: 0, entries: 0, lines: 0, kinds: 0, values: 0, keptBytes: 0 };

  constructor(readonly limits: Limits) {}

  get keptBytes(): number {
    return this.used.keptBytes;
  }

  count(what: keyof typeof NOUNS, amount = 1): void {
    if ((this.used[what] += amount) <= this.limits[what]) return;
    throw new Problem(
      413,
      `The dump has more than ${formatCount(this.limits[what])} ${NOUNS[what]}, which is the limit.`,
    );
  }

  keep(value: unknown): void {
    const { keptBytes } = this.limits;
    if ((this.used.keptBytes += weightOf(value)) > keptBytes)
      throw new Problem(
        413,
        `The dump needs more than ${keptBytes / MIB} MiB of memory, which is the limit.`,
      );
  }
}
