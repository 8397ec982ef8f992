import { z } from 'zod';
import { type Endpoint, PATH_PARAMETER, urlOf } from '@/lib/model/api/endpoint';
import { ENDPOINTS } from '@/lib/model/api/registry';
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
function urlsOf(endpoint: Endpoint, samples: Samples): string[] {
  const { properties = {}, required = [] } = z.toJSONSchema(endpoint.query ?? z.object(), { io: 'input' });
  const optional = Object.keys(properties).filter((key) => key in samples.values && !required.includes(key));
  const queries = [required, ...optional.map((key) => [...required, key])].flatMap((keys) =>
    combinations(keys, samples),
  );
  const names = [...endpoint.path.matchAll(PATH_PARAMETER)].map(([, name]) => name!);
  return combinations(names, samples).flatMap((params) =>
    queries.map((query) => urlOf(endpoint, params, query as never)),
  );
}

async function ask(client: Client, endpoint: Endpoint, url: string, body?: object) {
  if (endpoint.produces !== 'text/event-stream') return client.send(endpoint.method, url, body);
  const stream = await client.stream(url);
  await stream.has('objects');
  stream.close();
  return stream;
}

/** Calls every endpoint of the registry, so that a new one cannot be forgotten, and returns all that was said. */
export async function walkEveryRoute(client: Client, samples: Samples, skipped: Endpoint['method'][] = []) {
  const answers: { request: string; status?: number; text: string }[] = [];
  for (const endpoint of ENDPOINTS.filter(({ method }) => !skipped.includes(method))) {
    const bodies = endpoint.body ? samples.bodies[endpoint.path.split('/').at(-1)!] : [undefined];
    if (!bodies) throw new Error(`Give the walk some bodies for ${endpoint.path}.`);
    for (const url of urlsOf(endpoint, samples)) {
      for (const body of bodies) {
        const { status, text } = await ask(client, endpoint, url, body);
        answers.push({ request: `${endpoint.method} ${url} ${JSON.stringify(body) ?? ''}`, status, text });
      }
    }
  }
  return answers;
}
