import type { z } from 'zod';
import type { WithoutRule } from '@/lib/model/access/reveals';

/** One route of the API. The server, the browser's client and the OpenAPI document all read it. */
export interface Endpoint {
  method: 'GET' | 'POST' | 'PATCH' | 'DELETE';
  /** With parameters in braces. A cluster's is `{name}`. */
  path: string;
  summary: string;
  /** Plain strings, numbers, booleans and arrays of them: the server converts from the URL's text. */
  query?: z.ZodObject;
  /** A JSON body. */
  body?: z.ZodType;
  /** The media type of a body that is not JSON, which the handler reads for itself. */
  accepts?: string;
  /** For a body that may pass the default limit. */
  maxBodyBytes?: number;
  response: z.ZodType;
  /** The media type of an answer that is not JSON. */
  produces?: string;
  /** The status of a success, if not 200. */
  status?: number;
}

/** Fails to compile, and names the fields, unless the response says what each reveals. */
type Complete<Response> = [WithoutRule<Response>] extends [never]
  ? unknown
  : { 'Give these fields a rule with `reveals`': WithoutRule<Response> };

export function endpoint<const Definition extends Endpoint>(
  definition: Definition & Complete<Definition['response']>,
): Definition {
  return definition;
}

type ParamNames<Path> = Path extends `${string}{${infer Name}}${infer Rest}`
  ? Name | ParamNames<Rest>
  : never;

export type ParamsOf<E extends Endpoint> = Record<ParamNames<E['path']>, string>;
export type ResponseOf<E extends Endpoint> = z.output<E['response']>;
/** As the handler gets it, with defaults filled in. */
export type QueryOf<E extends Endpoint> = E['query'] extends z.ZodType ? z.output<E['query']> : undefined;
export type BodyOf<E extends Endpoint> = E['body'] extends z.ZodType ? z.output<E['body']> : undefined;
/** As a client gives it. */
export type QueryInput<E extends Endpoint> = E['query'] extends z.ZodType ? z.input<E['query']> : undefined;
export type BodyInput<E extends Endpoint> = E['body'] extends z.ZodType ? z.input<E['body']> : undefined;

type Scalar = string | number | boolean | undefined;

export const PATH_PARAMETER = /\{(\w+)\}/g;

/** The path and query of a request. An array repeats its key, and `undefined` is left out. */
export function urlOf<E extends Endpoint>(definition: E, params: ParamsOf<E>, query?: QueryInput<E>): string {
  const values: Partial<Record<string, string>> = params;
  const path = definition.path.replace(PATH_PARAMETER, (_, name: string) =>
    encodeURIComponent(values[name] ?? ''),
  );
  const search = new URLSearchParams();
  for (const [key, value] of Object.entries((query ?? {}) as Record<string, Scalar | Scalar[]>)) {
    for (const item of [value].flat()) if (item !== undefined) search.append(key, String(item));
  }
  return search.size > 0 ? `${path}?${search.toString()}` : path;
}
