import type { Write } from '@/lib/forecast/edit';
import type { Prediction } from '@/lib/forecast/forecast';
import { surplusesOf } from '@/lib/forecast/surplus';
import type { GraphView } from '@/lib/graph/view';
import { factsOf } from '@/lib/model/facts';
import { VOLUME } from '@/lib/model/kinds';
import { isTerminating, type ObjectRecord } from '@/lib/model/record';
import { counted, listed, say } from '@/lib/model/sentence';
import type { Assessment } from './assessment';

function destroysData(graph: GraphView, claim: ObjectRecord): boolean {
  const volume = graph.named(VOLUME, undefined, factsOf(claim, 'claim')?.volumeName ?? '');
  return factsOf(volume, 'volume')?.reclaimPolicy === 'Delete';
}

/** The risks that show only in the forecast of all the writes together. */
export function hazardsOf(graph: GraphView, writes: readonly Write[], { lists }: Prediction): Assessment {
  const [surplus] = surplusesOf(graph, writes);
  const doomed = [...lists.gone, ...lists.stuck, ...(surplus ? [] : lists.uncertain)].filter(
    (record) => !isTerminating(record),
  );
  const edited = new Set(writes.filter(({ edit }) => edit.type === 'update').map(({ target }) => target.uid));
  const collected = doomed.filter((record) => edited.has(record.uid));
  const claims = doomed.filter((record) => record.facts?.type === 'claim' && destroysData(graph, record));
  return {
    confirmation: collected.length > 0 ? 'typed' : 'none',
    warnings: {
      collected:
        collected.length > 0 &&
        say`This gets ${listed(collected)} deleted. To keep an object whose other references are invalid, drop those first or give it a new owner.`,
      surplus:
        surplus &&
        say`${surplus.owner} is full, so it will delete ${counted(surplus.count, 'Pod')}, perhaps one that is serving now. Scale it up first.`,
      data:
        claims.length > 0 && say`The data of ${listed(claims)} is destroyed: the reclaim policy is Delete.`,
    },
  };
}
