import { STATUS_CODES } from 'node:http';
import type { ProblemDetails } from '@/lib/model/api/problem-details';
import { isProblem } from '@/lib/model/errors/problem';
import type { Logger } from '@/lib/server/log';

export function problemDetails(status: number, detail: string): ProblemDetails {
  return { type: 'about:blank', title: STATUS_CODES[status] ?? 'Error', status, detail };
}

/** An error that is no `Problem` is a fault of ours. It is logged, and its text stays out of the answer. */
export function detailsOf(error: unknown, log: Logger): ProblemDetails {
  if (isProblem(error)) return { ...problemDetails(error.status, error.message), deleted: error.deleted };
  log.error({ err: error }, 'A request failed');
  return problemDetails(500, 'Ownerscope failed to answer. Its log has the reason.');
}

export function problemHeaders({ status }: ProblemDetails): Record<string, string> {
  return {
    'content-type': 'application/problem+json',
    'cache-control': 'no-store',
    ...(status === 429 || status === 503 ? { 'retry-after': '1' } : {}),
  };
}

export function problemResponse(details: ProblemDetails, headers: Record<string, string> = {}): Response {
  return Response.json(details, {
    status: details.status,
    headers: { ...problemHeaders(details), ...headers },
  });
}
