import { Problem } from '@/lib/model/errors/problem';

const MIB = 2 ** 20;

export interface Limits {
  /** Of one JSON or zip file, once unpacked. V8's strings end at 512 MiB. */
  fileBytes: number;
  /** Of one YAML file, which takes about ten times as long to read. */
  yamlBytes: number;
  /** Of all that is read or unpacked. */
  totalBytes: number;
  files: number;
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
  nesting: 200,
  layers: 4,
};

/** Lower, since the server answers nothing else while it parses a file. */
export const UPLOAD_LIMITS: Limits = {
  ...FILE_LIMITS,
  fileBytes: 128 * MIB,
  yamlBytes: 32 * MIB,
  totalBytes: 512 * MIB,
};

export function tooLarge(what: string, limit: number): Problem {
  const size = limit >= MIB ? `${Math.round(limit / MIB)} MiB` : `${limit} bytes`;
  return new Problem(
    413,
    `${what} is over the limit of ${size}. \`ownerscope dump\` writes a much smaller file.`,
  );
}
