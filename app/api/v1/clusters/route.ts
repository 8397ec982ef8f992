import { clustersEndpoint } from '@/lib/model/api/clusters';
import { route } from '@/lib/server/route';

export const GET = route(clustersEndpoint, ({ runtime, caller }) => runtime.clusters.list(caller));
