import { openApiEndpoint } from '@/lib/model/api/openapi';
import { methods } from '@/lib/server/methods';
import { route } from '@/lib/server/route';

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = methods(
  route(openApiEndpoint, ({ runtime }) => runtime.openApi()),
);
