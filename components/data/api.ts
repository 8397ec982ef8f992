'use client';

import { useQuery, type UseQueryOptions, type UseQueryResult } from '@tanstack/react-query';
import {
  type BodyInput,
  type Endpoint,
  type ParamsOf,
  type QueryInput,
  type ResponseOf,
  urlOf,
} from '@/lib/model/api/endpoint';
import type { ProblemDetails } from '@/lib/model/api/problem-details';
import type { StreamEvents } from '@/lib/model/api/stream';
import { isProblem, Problem } from '@/lib/model/errors/problem';
import { withVisibleMarks } from '@/lib/model/text/invisible';

/** The status of a `Problem` when no answer came, so that a write may or may not have happened. */
export const NO_ANSWER = 0;

export type Invalidation = Exclude<keyof StreamEvents, 'status'>;
export const INVALIDATIONS: readonly Invalidation[] = ['findings', 'focus', 'objects'];

type Input<E extends Endpoint> = (keyof ParamsOf<E> extends never
  ? { params?: undefined }
  : { params: ParamsOf<E> }) & {
  query?: QueryInput<E>;
  /** A `Blob` for an endpoint that `accepts` something other than JSON. */
  body?: BodyInput<E> | Blob;
  signal?: AbortSignal;
  /** For an endpoint that can answer in more than one media type. */
  accept?: string;
};

/** Parses an answer for the screen, where a name must not be able to reverse the words after it. Notes are the user's own. */
export function parseAnswer(json: string): unknown {
  return JSON.parse(json, (key, value: unknown) =>
    typeof value === 'string' && key !== 'notes' ? withVisibleMarks(value) : value,
  );
}

async function problemOf(response: Response): Promise<Problem> {
  const details = (await response
    .text()
    .then(parseAnswer)
    .catch(() => undefined)) as Partial<ProblemDetails> | undefined;
  return new Problem(
    response.status,
    details?.detail ?? `The server answered with status ${response.status}.`,
    { deleted: details?.deleted },
  );
}

function hrefOf<E extends Endpoint>(endpoint: E, { params, query }: Input<E>): string {
  return urlOf(endpoint, (params ?? {}) as ParamsOf<E>, query);
}

/** The successful answer as it comes, for one that is streamed or is not JSON. Rejects with a `Problem`. */
export async function request<E extends Endpoint>(endpoint: E, input: Input<E>): Promise<Response> {
  const { body, signal, accept = '*/*' } = input;
  const response = await fetch(hrefOf(endpoint, input), {
    method: endpoint.method,
    signal,
    ...(body !== undefined && {
      headers: { accept, 'content-type': endpoint.accepts ?? 'application/json' },
      body: body instanceof Blob ? body : JSON.stringify(body),
    }),
  }).catch((cause: unknown) => {
    if (signal?.aborted) throw cause;
    throw new Problem(NO_ANSWER, 'The Ownerscope server does not answer. Check that it is still running.', {
      cause,
    });
  });
  if (!response.ok) throw await problemOf(response);
  return response;
}

export async function call<E extends Endpoint>(endpoint: E, input: Input<E>): Promise<ResponseOf<E>> {
  const response = await request(endpoint, input);
  return (response.status === 204 ? undefined : parseAnswer(await response.text())) as ResponseOf<E>;
}

export function hasStatus(error: unknown, status: number): boolean {
  return isProblem(error) && error.status === status;
}

type Options<Data> = Omit<UseQueryOptions<Data>, 'queryKey' | 'queryFn'> & {
  /** The stream's events after which to ask again. */
  refreshOn?: Invalidation[];
};

/** Its query key starts with the endpoint's path, for whoever needs to invalidate it. */
export function useEndpoint<E extends Endpoint>(
  endpoint: E,
  input: Input<E>,
  { refreshOn, ...options }: Options<ResponseOf<E>> = {},
): UseQueryResult<ResponseOf<E>> {
  return useQuery({
    queryKey: [endpoint.path, hrefOf(endpoint, input), input.body],
    queryFn: ({ signal }) => call(endpoint, { ...input, signal }),
    meta: { refreshOn },
    ...options,
  });
}

/** The lines of a streamed answer, as many at a time as have come. */
export async function* linesOf<Line>(response: Response): AsyncGenerator<Line[]> {
  const reader = response.body?.pipeThrough(new TextDecoderStream()).getReader();
  let unfinished = '';
  for (let chunk = await reader?.read(); chunk?.value !== undefined; chunk = await reader?.read()) {
    const lines = (unfinished + chunk.value).split('\n');
    unfinished = lines.pop() ?? '';
    yield lines.filter(Boolean).map((line) => parseAnswer(line) as Line);
  }
}
