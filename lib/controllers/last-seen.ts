// Losing sight must never change a verdict, least of all for the better. Only news of a controller or target does.
import type { LRUCache } from 'lru-cache';
import { type Context, memoized } from '@/lib/graph/context';
import { scopesIn } from '@/lib/graph/coverage';
import { lruOf } from '@/lib/model/lru';
import type { Judgement } from '@/lib/model/controllers/verdict';
import { type GroupKind, kindNameOf } from '@/lib/model/objects/ref';
import { listed, plural, say } from '@/lib/model/text/sentence';
import { SEARCHED_KINDS } from './ruling';

const KEPT_VERDICTS = 20_000;

export interface Grounds {
  /** The kinds that a verdict rests on, beyond those of every search. */
  kinds: GroupKind[];
  /** The installed candidates with their states, and the target. A change in these is news. */
  present: string;
}

interface LastSeen {
  judgement: Judgement;
  present: string;
  /** The scopes that were live. */
  live: readonly (readonly string[])[];
}

const memories = new WeakMap<Context, LRUCache<string, LastSeen>>();
const liveSearched = memoized(({ graph }) => scopesIn(graph, SEARCHED_KINDS, 'live'));

/** `judgement`, or the last one under this key if a kind has gone out of sight since and there is no news. */
export function orLastSeen(context: Context, key: string, judgement: Judgement, grounds: Grounds): Judgement {
  if (!context.keepsLastSeen) return judgement;
  const memory = memories.get(context) ?? lruOf(KEPT_VERDICTS);
  memories.set(context, memory);
  const live = [liveSearched(context), scopesIn(context.graph, grounds.kinds, 'live')];
  const last = memory.get(key);
  const lost =
    last?.live.flatMap((scopes, index) =>
      scopes === live[index] ? [] : scopes.filter((scope) => !live[index]?.includes(scope)),
    ) ?? [];
  const kinds = new Set(
    lost.map((scope) => scope.split(' ', 1)[0] ?? '').filter((kind) => context.graph.kind(kind)),
  );
  if (!last || kinds.size === 0 || last.present !== grounds.present) {
    memory.set(key, { judgement, present: grounds.present, live });
    return judgement;
  }
  const names = listed([...kinds].map((kind) => plural(kindNameOf(kind))));
  const warning = say`This is the last verdict from before ${names} went out of sight.`;
  return { ...last.judgement, stale: true, evidence: [warning, ...last.judgement.evidence] };
}
