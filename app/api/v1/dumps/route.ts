import { uploadDumpEndpoint } from '@/lib/model/api/dumps';
import { route } from '@/lib/server/route';

export const POST = route(uploadDumpEndpoint, ({ runtime, query, request, caller }) =>
  runtime.dumps.upload(query.filename, request, caller),
);
