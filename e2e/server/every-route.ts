import { PATH_PARAMETER } from '@/lib/model/api/endpoint';
import type { OpenApiDocument, Operation } from '@/lib/server/openapi';
import type { Client } from './client';

/** What to try for each path parameter, query parameter and JSON body. Bodies go by the last word of their path. */
export interface Samples {
  values: Record<string, string[]>;
  bodies: Record<string, object[]>;
}

function combinations(keys: string[], { values }: Samples): Record<string, string>[] {
  return keys.reduce<Record<string, string>[]>(
    (sofar, key) => {
      if (!values[key]) throw new Error(`A route needs “${key}”. Give the walk some values for it.`);
      return sofar.flatMap((others) => values[key]!.map((value) => ({ ...others, [key]: value })));
    },
    [{}],
  );
}

/** With the required parameters alone, and then with each optional one that there are values for. */
function urlsOf(path: string, { parameters }: Operation, samples: Samples): string[] {
  const required = parameters.filter(({ required }) => required).map(({ name }) => name);
  const optional = parameters.filter(({ name, required }) => !required && name in samples.values);
  return [required, ...optional.map(({ name }) => [...required, name])]
    .flatMap((keys) => combinations(keys, samples))
    .map((values) => {
      const query = Object.entries(values).filter(([name]) => !path.includes(`{${name}}`));
      const filled = path.replace(PATH_PARAMETER, (_, name) => encodeURIComponent(values[name]!));
      return query.length > 0 ? `${filled}?${new URLSearchParams(query)}` : filled;
    });
}

async function ask(client: Client, method: string, { responses }: Operation, url: string, body?: object) {
  if (!responses[200]?.content?.['text/event-stream']) return client.send(method, url, body);
  const stream = await client.stream(url);
  if (stream.status === 200) await stream.has('objects');
  stream.close();
  return stream;
}

/** Calls every route of the server's OpenAPI document, so that a new one cannot be forgotten, and returns all that was said. */
export async function walkEveryRoute(client: Client, samples: Samples, skipped: string[] = []) {
  const { paths }: OpenApiDocument = (await client.get('/api/v1/openapi.json')).json;
  const routes = Object.entries(paths).flatMap(([path, operations]) =>
    Object.entries(operations).map(([method, operation]) => ({
      path,
      method: method.toUpperCase(),
      operation,
    })),
  );
  const answers: { request: string; status?: number; text: string }[] = [];
  for (const { path, method, operation } of routes.filter(({ method }) => !skipped.includes(method))) {
    const takesJson = operation.requestBody?.content['application/json']?.schema.$ref;
    const bodies = takesJson ? samples.bodies[path.split('/').at(-1)!] : [undefined];
    if (!bodies) throw new Error(`Give the walk some bodies for ${path}.`);
    for (const url of urlsOf(path, operation, samples)) {
      for (const body of bodies) {
        const { status, text } = await ask(client, method, operation, url, body);
        answers.push({ request: `${method} ${url} ${JSON.stringify(body) ?? ''}`, status, text });
      }
    }
  }
  return answers;
}
