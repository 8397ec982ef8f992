import { streamEndpoint } from '@/lib/model/api/stream';
import { methods } from '@/lib/server/methods';
import { route } from '@/lib/server/route';

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = methods(
  // Not a cluster route: a stream outlives any one check of the viewer's rights, so it makes its own.
  route(streamEndpoint, (call) =>
    call.runtime.streams.open(call.runtime.clusters.open(call.params.name, call.caller), call),
  ),
);
