import { manifestEndpoint } from '@/lib/model/api/manifests';
import { methods } from '@/lib/server/methods';
import { clusterRoute } from '@/lib/server/route';

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = methods(
  clusterRoute(manifestEndpoint, ({ cluster, viewer, params }) => cluster.manifests.of(params.uid, viewer)),
);
