import { z } from 'zod';
import { findObject, parseWanted } from '@/lib/cli/find-object';
import type { Reading } from '@/lib/cli/reading';
import type { ObjectRecord } from '@/lib/model/objects/record';
import type { Ref } from '@/lib/model/objects/ref';
import type { Storage } from '@/lib/storage/storage';
import type { Data } from './answer';

/** What the tools read. Neither the cluster's client nor the storage is given the means to write. */
export interface Sources {
  reading: Reading;
  storage: Storage;
  /** The value once the details that it rests on have come, or have failed to. */
  settled<Value>(compute: () => Value): Promise<Value>;
}

export interface Tool {
  name: string;
  description: string;
  input: z.ZodObject;
  /** How to get what an answer has cut. */
  more: string;
  /** Rejects with a `Problem`. */
  answer(input: unknown, sources: Sources): Promise<Data>;
}

export function tool<Shape extends z.ZodRawShape>(
  definition: Pick<Tool, 'name' | 'description' | 'more'> & { input: Shape },
  answer: (input: z.output<z.ZodObject<Shape>>, sources: Sources) => Promise<Data>,
): Tool {
  // A mistyped field must not pass for one that was left out.
  const input = z.strictObject(definition.input);
  return { ...definition, input, answer: (given, sources) => answer(input.parse(given), sources) };
}

export const objectInput = z
  .string()
  .max(600)
  .describe('KIND/NAME as kubectl takes it, such as deploy/web or ns/payments');
export const namespaceInput = z
  .string()
  .max(63)
  .optional()
  .describe('Where the object is. Not needed if its name is unique');

export function objectNamed(
  { engine, defaultNamespace }: Reading,
  object: string,
  namespace?: string,
): ObjectRecord {
  return findObject(engine.graph, parseWanted(object, undefined, namespace), defaultNamespace);
}

/** In the form that the tools take. */
export function nameOf({ kind, name, namespace }: Ref): string {
  return `${kind}/${name}${namespace === undefined ? '' : ` in ${namespace}`}`;
}
