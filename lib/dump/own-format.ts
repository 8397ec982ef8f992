import { z } from 'zod';
import type { Steps } from '@/lib/async/steps';
import { isJson, type Json } from '@/lib/kube/connect/json';
import { changeSchema } from '@/lib/model/history/change';
import { kindCoverageSchema } from '@/lib/model/source/coverage';
import { holdSchema } from '@/lib/model/diagnosis/hold';
import { describeMistakes, FIRST_MISTAKE_ONLY } from '@/lib/model/errors/mistakes';
import { Problem } from '@/lib/model/errors/problem';
import { refSchema } from '@/lib/model/objects/ref';
import type { Dump } from './dump';
import type { Budget } from './limits';
import { isSequence } from './parse/entries';
import { moment, recordSchema, storedForm } from './record-schema';

const FORMAT = 'ownerscope-dump';
const VERSION = 1;

const kindSchema = z.object({
  groupKind: z.string(),
  kind: z.string(),
  apiVersion: z.string(),
  apiVersions: z.array(z.string()),
  plural: z.string(),
  shortNames: z.array(z.string()),
  namespaced: z.boolean(),
  watched: z.boolean(),
});

const probeSchema = z.object({
  object: refSchema,
  operation: z.enum(['UPDATE', 'DELETE']),
  result: z.union([
    z.object({ outcome: z.literal('accepted') }),
    z.object({ outcome: z.enum(['unreachable', 'denied']), by: z.string(), message: z.string() }),
  ]),
});

const fileSchema = z.object({
  version: z.literal(VERSION),
  cluster: z.string().optional(),
  capturedAt: z.iso.datetime({ offset: true }).transform(Date.parse),
  isTimeInferred: z.boolean().optional(),
  isUndated: z.boolean().optional(),
  kubernetes: z.string().optional(),
  allKindsKnown: z.boolean(),
  brokenGroups: z.array(z.object({ apiVersion: z.string(), message: z.string() })),
  kinds: z.array(kindSchema),
  probes: z.array(probeSchema),
  holds: z.array(holdSchema.extend({ uid: z.string(), finalizer: z.string().optional() })).optional(),
});
const storedChangeSchema = changeSchema.extend({ at: moment });

export function isOwnFormat(document: unknown): document is Json {
  return isJson(document) && document.format === FORMAT;
}

/** Reads what `ownerscope dump` wrote. `path` is for the message of the `Problem` that it may throw. */
export function* parseOwnFormat(document: Json, path: string, budget: Budget): Steps<Dump> {
  if (typeof document.version === 'number' && document.version > VERSION) {
    const versions = `is a dump of version ${document.version}, and this Ownerscope reads up to version ${VERSION}`;
    throw new Problem(422, `${path} ${versions}. Open it with a newer Ownerscope.`);
  }
  const damaged = (where: string): Problem => new Problem(422, `${path} is a damaged dump, at ${where}.`);
  function checked<Value>(schema: z.ZodType<Value>, value: unknown, ...place: PropertyKey[]): Value {
    const { success, data, error } = schema.safeParse(value, FIRST_MISTAKE_ONLY);
    if (!success) {
      for (const issue of error.issues) issue.path.unshift(...place);
      throw damaged(describeMistakes(error));
    }
    budget.keep(data);
    return data;
  }
  function* listOf<Value>(key: string, schema: z.ZodType<Value>): Steps<Value[]> {
    const entries = document[key];
    if (!isSequence(entries)) throw damaged(`${key}: expected a list`);
    const values: Value[] = [];
    for (const entry of entries) yield values.push(checked(schema, entry, key, values.length));
    return values;
  }
  const data = checked(fileSchema, document);
  const { cluster, capturedAt, isTimeInferred, isUndated = isTimeInferred, probes, holds } = data;
  const discovery = {
    kinds: data.kinds,
    broken: data.brokenGroups,
    complete: data.allKindsKnown,
    version: data.kubernetes,
  };
  return {
    cluster,
    capturedAt,
    isTimeInferred,
    isUndated,
    discovery,
    coverage: yield* listOf('coverage', kindCoverageSchema),
    probes,
    holds,
    history: yield* listOf('history', storedChangeSchema),
    records: yield* listOf('objects', recordSchema),
  };
}

/** One JSON document with one entry a line, so that it can be searched and compared. It comes in pieces. */
export function* writeOwnFormat(dump: Dump): Generator<string> {
  const { cluster, isTimeInferred, isUndated, discovery, coverage, probes, holds = [], history } = dump;
  const capturedAt = new Date(dump.capturedAt).toISOString();
  const head = {
    format: FORMAT,
    version: VERSION,
    cluster,
    capturedAt,
    isTimeInferred,
    isUndated,
    kubernetes: discovery.version,
    allKindsKnown: discovery.complete,
  };
  yield JSON.stringify(head).slice(0, -1);
  const objects = dump.records.map(storedForm);
  const lists = {
    brokenGroups: discovery.broken,
    kinds: discovery.kinds,
    coverage,
    probes,
    ...(holds.length > 0 && { holds }),
    history,
    objects,
  };
  for (const [name, entries] of Object.entries<unknown[]>(lists)) {
    yield `,\n"${name}":[`;
    for (const [index, entry] of entries.entries())
      yield `${index === 0 ? '' : ','}\n${JSON.stringify(entry)}`;
    yield '\n]';
  }
  yield '}\n';
}
