import { streamEndpoint } from '@/lib/model/api/stream';
import { route } from '@/lib/server/route';

// Not a cluster route: a stream outlives any one check of the viewer's rights, so it makes its own.
export const GET = route(streamEndpoint, (call) => call.runtime.streams.open(call));
