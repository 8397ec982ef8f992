import { uploadDumpEndpoint } from '@/lib/model/api/dumps';
import { methods } from '@/lib/server/methods';
import { route } from '@/lib/server/route';

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = methods(
  route(uploadDumpEndpoint, ({ runtime, query, request, caller }) =>
    runtime.dumps.upload(query, request, caller),
  ),
);
