import { problemDetails, problemResponse } from './http/problems';
import type { Route, RouteHandler } from './route';

const METHODS = ['GET', 'POST', 'PUT', 'PATCH', 'DELETE', 'OPTIONS'] as const;

/**
 * What a `route.ts` exports. Next would refuse a method that is left out with an empty answer, while every error of
 * this API is problem details.
 */
export function methods(...routes: Route[]): Record<(typeof METHODS)[number], RouteHandler> {
  const allowed = routes.map(({ method }) => method);
  const refuse: RouteHandler = ({ method }) => {
    const details =
      allowed.length === 0
        ? problemDetails(404, 'There is no such route. /api/v1/openapi.json lists them.')
        : problemDetails(405, `This route takes ${allowed.join(' or ')}, not ${method}.`);
    return Promise.resolve(
      problemResponse(details, details.status === 405 ? { allow: allowed.join(', ') } : {}),
    );
  };
  const handlers = METHODS.map((method) => [
    method,
    routes.find((route) => route.method === method)?.handle ?? refuse,
  ]);
  return Object.fromEntries(handlers) as ReturnType<typeof methods>;
}
