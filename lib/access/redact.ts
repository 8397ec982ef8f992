import { createHmac, randomBytes } from 'node:crypto';
import type { Fix } from '@/lib/model/actions/action';
import type { Ref } from '@/lib/model/objects/ref';
import { type Part, say, sentenceOf } from '@/lib/model/text/sentence';

type Fields = Record<string, unknown>;

/** Pseudonyms hold for the life of the process, so that a placeholder keeps its place from answer to answer. */
const SALT = randomBytes(32);
const UID = /[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}/g;
/** What is known of an object beside its name, wherever an answer says something about `object`. */
const PARTICULARS = ['finalizer', 'judgement', 'labels', 'before', 'after', 'undo'];
/** It holds the UID of `kube-system`, but as the name of the cluster and not as a mention of that object. */
const CLUSTER_IDENTITY = 'cluster';

function pseudonym(text: string): string {
  return `hidden-${createHmac('sha256', SALT).update(text).digest('hex').slice(0, 20)}`;
}

function isFields(value: unknown): value is Fields {
  return typeof value === 'object' && value !== null;
}

function isRef(value: unknown): value is Ref & Fields {
  return (
    isFields(value) && ['apiVersion', 'kind', 'name', 'uid'].every((key) => typeof value[key] === 'string')
  );
}

/** An owner reference has no namespace of its own: it means that of the object which bears it. */
function isOwnerReference(ref: Ref & Fields): boolean {
  return 'blockOwnerDeletion' in ref && ref.namespace === undefined;
}

export interface Censor {
  /** A Ref that is a bare owner reference comes with the namespace of its bearer, if its kind has namespaces. */
  sees(object: Ref): boolean;
  isNamespaced(object: Ref): boolean;
  /** The object with this UID, if it is in the graph. */
  find(uid: string): Ref | undefined;
}

function located(ref: Ref & Fields, home: string | undefined, censor: Pick<Censor, 'isNamespaced'>): Ref {
  return isOwnerReference(ref) && censor.isNamespaced(ref) ? { ...ref, namespace: home } : ref;
}

function homeOf(value: Fields, outer: string | undefined): string | undefined {
  return isRef(value.object) ? value.object.namespace : outer;
}

/** Every object that an answer mentions. */
export function mentionsIn(answer: unknown, censor: Pick<Censor, 'isNamespaced'>): Ref[] {
  const found: Ref[] = [];
  const visit = (value: unknown, home?: string): void => {
    if (!isFields(value)) return;
    if (isRef(value) && !value.hidden) found.push(located(value, home, censor));
    for (const inner of Object.values(value)) visit(inner, homeOf(value, home));
  };
  visit(answer);
  return found;
}

function withheldPart(ref: Ref, style: unknown): Part {
  return { text: style === 'name' ? `${ref.kind} (hidden)` : '(hidden)', ref };
}

/** A cause or a hang that lies in a hidden object keeps its place in the chain, and loses its words. */
function withoutParticulars(about: Fields, object: Ref): Fields {
  const kept = Object.fromEntries(Object.entries(about).filter(([key]) => !PARTICULARS.includes(key)));
  return {
    ...kept,
    ...('parts' in about &&
      say`The cause is in ${withheldPart(object, 'name')}, which your rights do not let you see.`),
    ...('advice' in about && { advice: say`Share this with someone who may list that kind there.` }),
    ...('fixes' in about && { fixes: [] }),
  };
}

/**
 * A copy of an answer without what may not be seen. It goes by shape, so a new route is covered by
 * mentioning objects as `Ref`s and speaking of them in `Sentence`s.
 */
export function withhold<Answer>(answer: Answer, censor: Censor): Answer {
  const isHidden = (ref: Ref | undefined): boolean => ref !== undefined && !ref.hidden && !censor.sees(ref);
  const hiddenUids = new Set(mentionsIn(answer, censor).flatMap((ref) => (isHidden(ref) ? ref.uid : [])));
  const isHiddenUid = (uid: string): boolean => {
    const object = censor.find(uid);
    return object ? isHidden(object) : hiddenUids.has(uid);
  };
  const isOffered = ({ action }: Fix): boolean =>
    ![...action.uids, ...('ownerUid' in action ? [action.ownerUid] : [])].some((uid) =>
      isHidden(censor.find(uid)),
    );

  function copy(value: unknown, home?: string): unknown {
    if (typeof value === 'string')
      return value.replace(UID, (uid) => (isHiddenUid(uid) ? pseudonym(uid) : uid));
    if (Array.isArray(value)) return value.map((item) => copy(item, home));
    if (!isFields(value)) return value;
    // It has been through here before, as a plan's sentences have.
    if (isRef(value.ref) && value.ref.hidden) return value;
    const source = Array.isArray(value.fixes)
      ? { ...value, fixes: (value.fixes as Fix[]).filter(isOffered) }
      : value;
    const fields = Object.fromEntries(
      Object.entries(source).map(([key, inner]) => [
        key,
        key === CLUSTER_IDENTITY ? inner : copy(inner, homeOf(value, home)),
      ]),
    );
    if (isRef(value) && isHidden(located(value, home, censor))) {
      Object.assign(fields, { name: '', namespace: undefined, uid: pseudonym(value.uid), hidden: true });
    }
    if (isRef(value.ref) && isHidden(value.ref)) return withheldPart(fields.ref as Ref, value.style);
    if (Array.isArray(fields.parts)) Object.assign(fields, sentenceOf(fields.parts as Part[]));
    // A cause's key is made of names, and only its equality matters.
    if (typeof value.key === 'string' && 'reason' in value) fields.key = pseudonym(value.key);
    return isRef(fields.object) && fields.object.hidden ? withoutParticulars(fields, fields.object) : fields;
  }

  return copy(answer) as Answer;
}
