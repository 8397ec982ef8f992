import { openApiEndpoint } from '@/lib/model/api/openapi';
import { route } from '@/lib/server/route';

export const GET = route(openApiEndpoint, ({ runtime }) => runtime.openApi());
