import { createHmac, randomBytes } from 'node:crypto';
import { z } from 'zod';
import type { Rule } from '@/lib/model/access/reveals';
import type { Viewer } from '@/lib/model/access/viewer';
import type { Fix } from '@/lib/model/actions/action';
import type { KindInfo } from '@/lib/model/objects/kinds';
import { type GroupKind, groupKindOf, type Ref } from '@/lib/model/objects/ref';
import { hiddenPart, type Part, sentenceOf } from '@/lib/model/text/sentence';

type Fields = Record<string, unknown>;

/** As much of the graph as redaction reads. */
interface Lookup {
  object(uid: string): Ref | undefined;
  kind(groupKind: GroupKind): Pick<KindInfo, 'namespaced'> | undefined;
}

interface Place {
  /** The nearest `object` around a field, redacted. */
  object?: Ref;
  /** A rule further out covers the text that has none. */
  covered?: boolean;
}

/** Pseudonyms hold for the life of the process, so that a placeholder keeps its place from answer to answer. */
const SALT = randomBytes(32);
const UID = /[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}/g;

function pseudonym(text: string): string {
  return `hidden-${createHmac('sha256', SALT).update(text).digest('hex').slice(0, 20)}`;
}

function hasRule(schema: unknown): schema is z.ZodLazy & Rule {
  return schema instanceof z.ZodLazy && 'reveals' in schema;
}

function hasField({ shape }: z.ZodObject, key: string, what: Rule['reveals']): boolean {
  const field: unknown = shape[key];
  return hasRule(field) && field.reveals === what;
}

/** Copies what a schema names, under its rules. What it does not name, or gives no rule, is left out. */
class Redaction {
  constructor(
    private readonly graph: Lookup | undefined,
    private readonly sees: (object: Ref) => boolean,
    private readonly hidesUid: (uid: string) => boolean,
  ) {}

  copy(schema: unknown, value: unknown, place: Place = {}): unknown {
    if (value === undefined || value === null) return value;
    if (hasRule(schema)) return this.underRule(schema, value, place);
    if (schema instanceof z.ZodOptional || schema instanceof z.ZodNullable)
      return this.copy(schema.unwrap(), value, place);
    if (schema instanceof z.ZodArray) {
      const items = (value as unknown[]).map((item) => this.copy(schema.element, item, place));
      return items.filter((item) => item !== undefined);
    }
    if (schema instanceof z.ZodDiscriminatedUnion) {
      const key = schema.def.discriminator;
      const option = (schema.options as z.ZodObject[]).find(
        ({ shape }) => z.safeParse(shape[key] as z.ZodType, (value as Fields)[key]).success,
      );
      return this.copy(option, value, place);
    }
    if (schema instanceof z.ZodRecord && (place.covered || schema.keyType instanceof z.ZodEnum)) {
      const entries = Object.entries(value);
      return Object.fromEntries(
        entries.map(([key, inner]) => [key, this.copy(schema.valueType, inner, place)]),
      );
    }
    if (schema instanceof z.ZodObject) return this.fieldsOf(schema, value as Fields, place);
    if (typeof value === 'number' || typeof value === 'boolean') return value;
    if (schema instanceof z.ZodEnum || schema instanceof z.ZodLiteral || schema instanceof z.ZodISODateTime)
      return value;
    return place.covered && typeof value === 'string'
      ? value.replace(UID, (uid) => (this.hidesUid(uid) ? pseudonym(uid) : uid))
      : undefined;
  }

  private underRule(rule: z.ZodLazy & Rule, value: unknown, place: Place): unknown {
    if (rule.reveals === 'nothing') return value;
    if (rule.reveals === 'names') return pseudonym(value as string);
    if (rule.reveals === 'object' && place.object?.hidden) return rule.instead?.(place.object as never);
    if (rule.reveals === 'targets' && this.hidesTarget(value as Fix)) return undefined;
    return this.copy(rule.unwrap(), value, { ...place, covered: true });
  }

  /** The rules that speak of a field's neighbours are applied here, once the fields have been copied. */
  private fieldsOf(schema: z.ZodObject, value: Fields, outer: Place): Fields {
    const object = this.copy(schema.shape.object, value.object, outer) as Ref | undefined;
    const place = { ...outer, object: object ?? outer.object };
    const fields: Fields = {};
    for (const [key, field] of Object.entries(schema.shape)) {
      const copied = key === 'object' ? object : this.copy(field, value[key], place);
      if (copied !== undefined) fields[key] = copied;
    }
    const mentioned = this.mentionIn(schema, value as Ref, outer);
    if (mentioned?.hidden) return { ...fields, hidden: true };
    if (mentioned && !this.sees(mentioned))
      return { ...fields, name: '', namespace: undefined, uid: pseudonym(mentioned.uid), hidden: true };
    if (hasField(schema, 'text', 'ref')) {
      const { ref, style } = fields as Part;
      if (ref?.hidden && !(value as Part).ref?.hidden) return hiddenPart(ref, style);
    }
    return hasField(schema, 'summary', 'parts')
      ? { ...fields, ...sentenceOf(fields.parts as Part[]) }
      : fields;
  }

  private mentionIn(schema: z.ZodObject, ref: Ref, { object }: Place): Ref | undefined {
    if (hasField(schema, 'name', 'identity')) return ref;
    if (!hasField(schema, 'name', 'owner')) return undefined;
    const isNamespaced = this.graph?.kind(groupKindOf(ref))?.namespaced ?? true;
    return isNamespaced ? { ...ref, namespace: ref.namespace ?? object?.namespace } : ref;
  }

  private hidesTarget({ action }: Fix): boolean {
    return [...action.uids, ...('ownerUid' in action ? [action.ownerUid] : [])].some((uid) => {
      const target = this.graph?.object(uid);
      return target !== undefined && !this.sees(target);
    });
  }
}

/** A copy of an answer without what the viewer may not see. `graph` is absent if the cluster cannot be asked. */
export async function redact<Schema extends z.ZodType>(
  schema: Schema,
  answer: z.output<Schema>,
  viewer: Pick<Viewer, 'sees' | 'review'>,
  graph?: Lookup,
): Promise<z.output<Schema>> {
  // A first pass, which hides nothing, finds the objects whose rights must be learnt.
  const mentions: Ref[] = [];
  new Redaction(
    graph,
    (object) => mentions.push(object) > 0,
    () => false,
  ).copy(schema, answer);
  await viewer.review(mentions);

  const hidden = new Set(mentions.flatMap((object) => (viewer.sees(object) ? [] : object.uid)));
  const hidesUid = (uid: string): boolean => {
    const object = graph?.object(uid);
    return object ? !viewer.sees(object) : hidden.has(uid);
  };
  return new Redaction(graph, viewer.sees, hidesUid).copy(schema, answer) as z.output<Schema>;
}
