import type { ServerResponse } from 'node:http';
import { type Endpoint, PATH_PARAMETER } from '@/lib/model/api/endpoint';
import { ENDPOINTS } from '@/lib/model/api/registry';
import { Problem } from '@/lib/model/errors/problem';

const patterns = new Map<string, RegExp>();

function match({ path }: Endpoint, pathname: string): RegExpExecArray | null {
  const pattern =
    patterns.get(path) ??
    new RegExp(`^${path.replaceAll('.', '\\.').replace(PATH_PARAMETER, '(?<$1>[^/]+)')}$`);
  patterns.set(path, pattern);
  return pattern.exec(pathname);
}

function decoded(text: string): string {
  try {
    const value = decodeURIComponent(text);
    if (!value.includes('\0')) return value;
  } catch {
    // Reported below.
  }
  throw new Problem(400, 'The path is not correctly percent-encoded.');
}

/** Read from the URL itself, so that a name with slashes or percent signs is decoded exactly once. */
export function paramsOf(endpoint: Endpoint, pathname: string): Record<string, string> {
  const params = Object.entries(match(endpoint, pathname)?.groups ?? {});
  return Object.fromEntries(params.map(([name, text]) => [name, decoded(text)]));
}

/** Next would answer these with a page or with nothing, and the API's errors are all problem details. */
export function checkRouted(method: string, pathname: string, response: ServerResponse): void {
  decoded(pathname);
  const methods: string[] = pathname.startsWith('/api/')
    ? ENDPOINTS.filter((endpoint) => match(endpoint, pathname)).map((endpoint) => endpoint.method)
    : ['GET'];
  if (methods.length === 0)
    throw new Problem(404, 'There is no such route. /api/v1/openapi.json lists them.');
  if (methods.includes(method === 'HEAD' ? 'GET' : method)) return;
  response.setHeader('allow', [...new Set(methods)].join(', '));
  throw new Problem(405, `This route takes ${[...new Set(methods)].join(' or ')}, not ${method}.`);
}
