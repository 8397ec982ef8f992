import type { Diagnosis, Wait } from '@/lib/diagnosis/diagnosis';
import type { Cause } from '@/lib/model/diagnosis/finding';
import { deletionBegan, isTerminating, type ObjectRecord } from '@/lib/model/objects/record';
import { compareRefs, type Ref } from '@/lib/model/objects/ref';
import { counted } from '@/lib/model/text/sentence';
import { formatAge } from '@/lib/model/text/duration';
import { plain, styled, toned } from './terminal';

/** Of each kind, under one object. */
const SHOWN_ALIKE = 3;
const MAX_LINES = 200;

function nameOf({ kind, name, namespace }: Ref, around?: Ref): string {
  const isImplied =
    around?.namespace === namespace || (around?.kind === 'Namespace' && around.name === namespace);
  return (
    styled('bold', `${kind}/${name}`) +
    (namespace === undefined || isImplied ? '' : ` in ${plain(namespace)}`)
  );
}

export function objectLine(diagnosis: Diagnosis, record: ObjectRecord, around?: Ref): string {
  const state = isTerminating(record)
    ? `${diagnosis.deletionState(record.uid) ?? ''}, terminating for ${formatAge(diagnosis.now() - deletionBegan(record), diagnosis.context.isUndated, 'an unknown time')}`
    : 'not being deleted';
  return `${nameOf(record, around)}  ${styled('dim', state)}`;
}

function causeLine({ reason, finalizer, verdict, object }: Cause, waiter: Ref): string {
  const isOwn = object.uid === waiter.uid;
  if (finalizer !== undefined && verdict) {
    return `finalizer ${plain(finalizer)}${isOwn ? '' : ` on ${nameOf(object, waiter)}`}  ${toned(verdict)}`;
  }
  const trouble = styled('yellow', reason.replaceAll('-', ' '));
  return isOwn ? trouble : `${nameOf(object, waiter)}  ${trouble}`;
}

function objectOf(wait: Wait): Ref {
  return wait.on === 'object' ? wait.object : wait.cause.object;
}

/** Like waits are folded into a count. */
function folded(waits: readonly Wait[], waiter: Ref, onPath: ReadonlySet<string>): (Wait | string)[] {
  const isOwn = (wait: Wait): boolean => wait.on === 'cause' && wait.cause.object.uid === waiter.uid;
  const rank = (wait: Wait): number => (onPath.has(objectOf(wait).uid) ? 0 : 1);
  const others = waits
    .filter((wait) => !isOwn(wait))
    .sort((a, b) => rank(a) - rank(b) || compareRefs(objectOf(a), objectOf(b)));
  return [
    ...waits.filter(isOwn),
    ...[...Map.groupBy(others, (wait) => objectOf(wait).kind)].flatMap(([kind, alike]) =>
      alike.length <= SHOWN_ALIKE + 1
        ? alike
        : [...alike.slice(0, SHOWN_ALIKE), counted(alike.length - SHOWN_ALIKE, `more ${kind}`)],
    ),
  ];
}

/** What an object waits for, and what those wait for in turn. The UIDs in `onPath` are listed first. */
export function waitTree(diagnosis: Diagnosis, root: ObjectRecord, onPath: ReadonlySet<string>): string[] {
  const lines = [objectLine(diagnosis, root)];
  const drawn = new Set<string>();
  const draw = (record: ObjectRecord, indent: string, above: ReadonlySet<string>): void => {
    drawn.add(record.uid);
    const entries = folded(diagnosis.waits(record), record, onPath);
    for (const [index, entry] of entries.entries()) {
      if (lines.length > MAX_LINES) return;
      const isLast = index === entries.length - 1;
      const add = (line: string): unknown => lines.push(`${indent}${isLast ? '└─' : '├─'} ${line}`);
      if (typeof entry === 'string') add(styled('dim', entry));
      else if (entry.on === 'cause') add(causeLine(entry.cause, record));
      else if (above.has(entry.object.uid))
        add(`${nameOf(entry.object, record)}  ${styled('red', 'again: a deadlock')}`);
      else if (drawn.has(entry.object.uid))
        add(`${nameOf(entry.object, record)}  ${styled('dim', 'see above')}`);
      else {
        add(objectLine(diagnosis, entry.object, record));
        draw(entry.object, indent + (isLast ? '   ' : '│  '), new Set([...above, entry.object.uid]));
      }
    }
  };
  draw(root, '', new Set([root.uid]));
  return lines.length > MAX_LINES
    ? [...lines, styled('dim', `The tree is cut at ${MAX_LINES} lines.`)]
    : lines;
}
