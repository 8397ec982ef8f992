import { z } from 'zod';

/** What a field of an answer can give away, and so what `lib/access/redact.ts` does with it. */
export type Reveals =
  /** Nothing of any object: a kind, a version, a cursor, Ownerscope's own words. It is shown as it is. */
  | 'nothing'
  /** UIDs, alone or inside an id. That of a hidden object becomes a pseudonym, here and under every rule below. */
  | 'uids'
  /** Names, run together in a key of which only equality matters. It becomes a pseudonym. */
  | 'names'
  /** Which object a `Ref` means. The `Ref` becomes a placeholder if that object is hidden. */
  | 'identity'
  /** The same for an owner reference, which means the namespace of the `object` that bears it. */
  | 'owner'
  /** Something about the nearest `object` around it. It is left out if that object is hidden. */
  | 'object'
  /** The text of a sentence's part, which was read from its `ref`. */
  | 'ref'
  /** A sentence's `parts`, joined. It is joined again from what is left of them. */
  | 'parts'
  /** The targets of a fix, which is not offered if one of them is hidden. */
  | 'targets'
  /** Whatever the code that builds the answer lets through. That code must ask the `Viewer`. */
  | 'filtered';

export interface Rule {
  reveals: Reveals;
  /** For `object`: what stands in for a required field. It is given the placeholder. */
  instead?: (object: never) => unknown;
}

/** Gives a rule to a field. Rules inside `schema` still apply, and this one covers the text that has none. */
export function reveals(what: Reveals): z.ZodLazy<z.ZodString> & Rule;
export function reveals<Schema extends z.ZodType>(
  what: Reveals,
  schema: Schema,
  instead?: (object: never) => z.output<Schema>,
): z.ZodLazy<Schema> & Rule;
export function reveals(
  what: Reveals,
  schema: z.ZodType = z.string(),
  instead?: Rule['instead'],
): z.ZodLazy & Rule {
  // A wrapper, since `schema` may have another rule elsewhere.
  return Object.assign(
    z.lazy(() => schema),
    { reveals: what, instead },
  );
}

/** These cannot hold a name, and so need no rule. */
type Nameless = z.ZodNumber | z.ZodBoolean | z.ZodEnum | z.ZodLiteral | z.ZodISODateTime;

/** The paths of the fields that need a rule and have none. */
export type WithoutRule<Schema, Path extends string = ''> = Schema extends Rule | Nameless
  ? never
  : Schema extends z.ZodOptional<infer Inner> | z.ZodNullable<infer Inner> | z.ZodArray<infer Inner>
    ? WithoutRule<Inner, Path>
    : Schema extends z.ZodDiscriminatedUnion<infer Options>
      ? WithoutRule<Options[number], Path>
      : Schema extends z.ZodRecord<z.ZodEnum, infer Value>
        ? WithoutRule<Value, Path>
        : Schema extends z.ZodObject<infer Shape>
          ? { [Key in keyof Shape & string]: WithoutRule<Shape[Key], `${Path}.${Key}`> }[keyof Shape & string]
          : Path;
