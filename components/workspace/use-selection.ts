import type { UseQueryResult } from '@tanstack/react-query';
import { useState } from 'react';
import { hasStatus, useEndpoint } from '@/components/data/api';
import { objectEndpoint } from '@/lib/model/api/objects';
import { graphEndpoint } from '@/lib/model/api/views';
import type { Detail } from '@/lib/model/diagnosis/detail';
import type { GraphQuery, Neighbourhood } from '@/lib/model/diagnosis/neighbourhood';
import { isProblem } from '@/lib/model/errors/problem';
import type { Ref } from '@/lib/model/objects/ref';

export interface Selection {
  detail: UseQueryResult<Detail>;
  graph: UseQueryResult<Neighbourhood>;
  /** The view, open stacks and moment that the graph's data answers, which trail the URL's while it loads. */
  request: string;
  isGone: boolean;
  /** It was seen to go, and is not merely out of sight. */
  wasDeleted: boolean;
  /** As it was last seen, so also after it has gone. */
  object: Ref | undefined;
}

function unlessGone<Data>(previous: Data, query?: { state: { error: unknown } }): Data | undefined {
  return query?.state.error ? undefined : previous;
}

/** The selected object and its neighbourhood. Those of the last selection stay up until the new ones come. */
export function useSelection(
  cluster: string,
  { uid = '', view, expand, at }: Partial<GraphQuery>,
  { withGraph }: { withGraph: boolean },
): Selection {
  const options = {
    enabled: uid !== '',
    refreshOn: at === undefined ? ['focus' as const] : [],
    gcTime: 0,
    placeholderData: unlessGone,
  };
  const detail = useEndpoint(objectEndpoint, { params: { name: cluster, uid }, query: { at } }, options);
  const graph = useEndpoint(
    graphEndpoint,
    { params: { name: cluster }, query: { uid, view, expand, at } },
    { ...options, enabled: options.enabled && withGraph },
  );

  const asked = [view, expand, at].join();
  const [answered, setAnswered] = useState(asked);
  if (!graph.isPlaceholderData && answered !== asked) setAnswered(asked);
  return {
    detail,
    graph,
    request: graph.isPlaceholderData ? answered : asked,
    object: detail.data?.object.uid === uid ? detail.data.object : undefined,
    wasDeleted: [detail.error, graph.error].some((error) => isProblem(error) && error.deleted),
    isGone: hasStatus(detail.error, 404) || hasStatus(graph.error, 404),
  };
}
