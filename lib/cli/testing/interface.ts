import { readFileSync } from 'node:fs';
import { type JsonSchema, openApiDocument } from '@/lib/server/openapi';
import { createProgram } from '../program';

export const RELEASED_FILE = new URL('released.txt', import.meta.url);

function* fieldsOf(schema: JsonSchema, path: string): Iterable<string> {
  if (schema.$ref) yield `${path}: ${schema.$ref.split('/').at(-1)}`;
  const values = schema.enum ?? ('const' in schema ? [schema.const] : []);
  for (const value of values) yield `${path} = ${value}`;
  if (values.length === 0 && schema.type && !schema.properties && !schema.items)
    yield `${path}: ${schema.type}`;
  for (const [name, inner] of Object.entries(schema.properties ?? {})) {
    yield* fieldsOf(inner as JsonSchema, `${path}.${name}`);
  }
  if (schema.items) yield* fieldsOf(schema.items as JsonSchema, `${path}[]`);
  for (const variant of [...(schema.anyOf ?? []), ...(schema.oneOf ?? [])]) yield* fieldsOf(variant, path);
}

function* api(): Iterable<string> {
  const { paths, components } = openApiDocument();
  for (const [path, operations] of Object.entries(paths)) {
    for (const [method, { parameters, requestBody, responses }] of Object.entries(operations)) {
      const route = `${method.toUpperCase()} ${path}`;
      for (const { name, schema, in: where } of parameters) {
        if (where === 'query') yield* fieldsOf(schema, `${route} ?${name}`);
      }
      for (const [what, part] of Object.entries({ ...responses, body: requestBody })) {
        if (what === 'default') continue;
        for (const { schema } of Object.values(part?.content ?? {}))
          yield* fieldsOf(schema, `${route} ${what}`);
      }
    }
  }
  for (const [name, schema] of Object.entries(components.schemas)) yield* fieldsOf(schema, name);
}

function* flags(): Iterable<string> {
  for (const command of createProgram().commands) {
    for (const { long, short, argChoices = [] } of command.options) {
      const spellings = [long, short, ...argChoices.map((choice) => `${long}=${choice}`)].filter(Boolean);
      yield* spellings.map((spelling) => `ownerscope ${command.name()} ${spelling}`);
    }
  }
}

/** Every route, parameter, field, fixed value and flag, one a line. */
export function currentInterface(): string[] {
  return [...new Set([...api(), ...flags()])].sort();
}

export function releasedInterface(): string[] {
  return readFileSync(RELEASED_FILE, 'utf8').split('\n').filter(Boolean);
}
