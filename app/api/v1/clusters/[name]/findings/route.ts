import { findingsEndpoint } from '@/lib/model/api/findings';
import { clusterRoute } from '@/lib/server/route';

export const GET = clusterRoute(findingsEndpoint, ({ cluster, query, viewer }) =>
  cluster.reads.findings(query, viewer),
);
