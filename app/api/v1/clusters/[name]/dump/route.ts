import { declareDumpEndpoint } from '@/lib/model/api/dumps';
import { methods } from '@/lib/server/methods';
import { clusterRoute } from '@/lib/server/route';

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = methods(
  clusterRoute(declareDumpEndpoint, ({ runtime, cluster, body, caller }) =>
    runtime.dumps.declare(cluster.name, body.whole, caller),
  ),
);
