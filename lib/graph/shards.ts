import type { ObjectRecord } from '@/lib/model/objects/record';

const SHARDS = 128;

/** The key under which an index files a record, if the index is one long list that is read in parts. */
export function shardOf({ uid }: ObjectRecord): string {
  let hash = 0;
  for (let at = 0; at < uid.length; at++) hash = (hash * 31 + uid.charCodeAt(at)) % SHARDS;
  return String(hash);
}
