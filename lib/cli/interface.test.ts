import { globSync, readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { expect, test } from 'vitest';
import { ENDPOINTS } from '@/lib/model/api/registry';
import { openApiDocument } from '@/lib/server/openapi';
import { createProgram } from './program';
import { currentInterface, releasedInterface } from './testing/interface';

test('no released route, field, value or flag has gone or changed its type', () => {
  const current = new Set(currentInterface());
  const released = releasedInterface();
  expect(released).toContain('Finding.objectCount: number');
  expect(released.filter((line) => !current.has(line))).toEqual([]);
});

test('the routes in app/ are exactly the endpoints in the registry', async () => {
  const served = [];
  for (const file of globSync('app/api/v1/**/route.ts')) {
    const path = file.slice('app'.length, -'/route.ts'.length).replace(/\[(\w+)\]/g, '{$1}');
    const { OPTIONS } = await import(resolve(file));
    const { headers } = await OPTIONS({ method: 'OPTIONS' });
    for (const method of headers.get('allow').split(', ')) served.push(`${method} ${path}`);
  }
  expect(served.sort()).toEqual(ENDPOINTS.map(({ method, path }) => `${method} ${path}`).sort());
});

test('every reference in the OpenAPI document resolves', () => {
  const document = openApiDocument();
  const targets = new Set(
    [...JSON.stringify(document).matchAll(/"\$ref":"([^"]*)"/g)].map(([, target]) => target),
  );
  const schemas = Object.keys(document.components.schemas).map((name) => `#/components/schemas/${name}`);
  expect([...targets].sort()).toEqual(schemas.sort());
});

test('the manual has every flag of the server and every route', () => {
  const flags = createProgram().commands.find((command) => command.name() === 'serve')!.options;
  const configuration = readFileSync('docs/configuration.md', 'utf8');
  expect(flags.map(({ long }) => long!).filter((flag) => !configuration.includes(flag))).toEqual([]);
  const api = readFileSync('docs/api.md', 'utf8');
  const paths = ENDPOINTS.map(({ path }) => path.replace(/^\/api\/v1(\/clusters\/\{name\}(?=\/))?/, ''));
  expect(paths.filter((path) => !api.includes(`${path}\``))).toEqual([]);
});
