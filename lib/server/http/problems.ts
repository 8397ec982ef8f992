import { STATUS_CODES } from 'node:http';
import type { ProblemDetails } from '@/lib/model/api/problem-details';
import { isProblem } from '@/lib/model/errors/problem';
import type { Logger } from '@/lib/server/log';

/** An error that is no `Problem` is a fault of ours. It is logged, and its text stays out of the answer. */
export function detailsOf(error: unknown, log: Logger): ProblemDetails {
  if (!isProblem(error)) log.error({ err: error }, 'A request failed');
  const [status, detail] = isProblem(error)
    ? [error.status, error.message]
    : [500, 'Ownerscope failed to answer. Its log has the reason.'];
  return { type: 'about:blank', title: STATUS_CODES[status] ?? 'Error', status, detail };
}

export function problemHeaders({ status }: ProblemDetails): Record<string, string> {
  return {
    'content-type': 'application/problem+json',
    'cache-control': 'no-store',
    ...(status === 429 || status === 503 ? { 'retry-after': '1' } : {}),
  };
}
