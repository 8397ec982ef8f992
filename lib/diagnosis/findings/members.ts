// An id follows a finding's causes, so it changes as they are cleared and comes again for other objects. What a
// finding has in common with an earlier one, of another process or another day, is its objects.
import { type Cause, type Severity, severitySchema } from '@/lib/model/diagnosis/finding';
import { groupKindOf, type Ref } from '@/lib/model/objects/ref';

const UID = /[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}/g;

type Kinship = { type: string; causes: readonly Pick<Cause, 'key'>[] };

/** A deletion is the same trouble whatever it waits for by now. */
function isDeletion(type: string): boolean {
  return type === 'stuck-deletion' || type === 'collector-stalled';
}

/** What is wrong with each object. It has no UIDs, so that it holds on a cluster that is built anew. */
export function* membersOf({ type, causes }: Kinship, objects: readonly Ref[]): Generator<string> {
  const trouble = isDeletion(type) ? 'deletion' : `${type} ${causes[0]?.key.replace(UID, '') ?? ''}`;
  for (const object of objects)
    yield JSON.stringify([trouble, groupKindOf(object), object.namespace, object.name]);
}

/** For a finding whose list of objects is cut. */
export function causeKeysOf({ type, causes }: Kinship): string[] {
  return causes.map(({ key }) => `${type} ${key.replace(UID, '')}`);
}

export function isGraver(severity: Severity, than: Severity): boolean {
  return severitySchema.options.indexOf(severity) < severitySchema.options.indexOf(than);
}
