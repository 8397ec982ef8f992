import { z } from 'zod';
import type { Endpoint } from '@/lib/model/api/endpoint';
import { describeMistakes } from '@/lib/model/errors/mistakes';
import { messageOf, Problem } from '@/lib/model/errors/problem';
import { byIdentity } from '@/lib/model/by-identity';

/** Room for an action on 5,000 objects. */
const MAX_BODY_BYTES = 2 ** 20;

type FieldType = z.core.JSONSchema.JSONSchema;

function parsed(schema: z.ZodType, value: unknown, what: string): unknown {
  const { success, data, error } = schema.safeParse(value);
  if (success) return data;
  throw new Problem(400, `The ${what} is not valid. ${describeMistakes(error)}.`);
}

/** What does not fit its type stays text, for the schema to name. */
function converted(text: string, { type }: FieldType): unknown {
  if (type === 'number' || type === 'integer') return Number.isFinite(Number(text)) ? Number(text) : text;
  if (type === 'boolean' && /^(true|false)$/.test(text)) return text === 'true';
  return text;
}

const fieldsOf = byIdentity(
  (schema: z.ZodType) =>
    Object.entries(z.toJSONSchema(schema, { io: 'input' }).properties ?? {}) as [string, FieldType][],
);

/** A list is a repeated key or, where its items are fixed words, one key with commas. An empty value is none. */
export function queryOf({ query: schema }: Endpoint, search: URLSearchParams): unknown {
  if (!schema) return undefined;
  const given = fieldsOf(schema).flatMap(([key, field]): [string, unknown][] => {
    const texts = search.getAll(key).filter((text) => text !== '');
    const [first] = texts;
    if (first === undefined) return [];
    if (field.type !== 'array') return [[key, converted(first, field)]];
    const item = field.items as FieldType;
    const items = item.enum ? texts.flatMap((text) => text.split(',')) : texts;
    return [[key, items.map((text) => converted(text, item))]];
  });
  return parsed(schema, Object.fromEntries(given), 'query');
}

/** The body, piece by piece. It throws once the limit is passed, whatever length was declared. */
export async function* limitedBody(
  request: Request,
  { maxBodyBytes = MAX_BODY_BYTES }: Endpoint,
): AsyncIterable<Uint8Array> {
  const tooLarge = new Problem(413, `The body is larger than the limit of ${maxBodyBytes / 2 ** 20} MiB.`);
  if (Number(request.headers.get('content-length')) > maxBodyBytes) throw tooLarge;
  let size = 0;
  // Cancelling would cut the connection before the client had been told why.
  for await (const chunk of request.body?.values({ preventCancel: true }) ?? []) {
    size += chunk.length;
    if (size > maxBodyBytes) throw tooLarge;
    yield chunk;
  }
}

export async function bodyOf(endpoint: Endpoint, request: Request): Promise<unknown> {
  if (!endpoint.body) return undefined;
  // A form on another site cannot send this type.
  if (!/^application\/json\s*(;|$)/i.test(request.headers.get('content-type') ?? '')) {
    throw new Problem(415, 'Send the body as JSON, with the header Content-Type: application/json.');
  }
  const text = new TextDecoder().decode(Buffer.concat(await Array.fromAsync(limitedBody(request, endpoint))));
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch (cause) {
    throw new Problem(400, `The body is not JSON: ${messageOf(cause)}.`, { cause });
  }
  return parsed(endpoint.body, value, 'body');
}
