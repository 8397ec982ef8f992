import { inertJson, INVISIBLE } from '@/lib/model/text/invisible';
import type { Write } from '@/lib/model/actions/edit';
import { objectPath } from '@/lib/kube/connect/paths';
import type { KindInfo } from '@/lib/model/objects/kinds';
import { groupOf, type Ref } from '@/lib/model/objects/ref';
import { guardedDeletion, guardedPatch, needsFinalize } from '@/lib/kube/write/preconditions';

/** Inside single quotes nothing is special but the quote itself. */
function literal(word: string): string {
  return /^[\w./:=@-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;
}

function inOctal(character: string): string {
  return Array.from(Buffer.from(character), (byte) => `\\${byte.toString(8).padStart(3, '0')}`).join('');
}

/** For a POSIX shell. A control character would act on the terminal that it is pasted into, so `printf` makes it. */
export function quoted(word: string): string {
  // `$(…)` drops the line breaks at its end.
  const [, start = '', breaks = ''] = /^(.*?)(\n*)$/s.exec(word) ?? [];
  if (start.search(INVISIBLE) < 0) return literal(word);
  const format = start.replace(/[%\\]/g, '$&$&').replace(INVISIBLE, inOctal);
  return `"$(printf -- ${literal(format)})"${breaks && literal(breaks)}`;
}

/** kubectl parses a patch as YAML, which allows no control character. */
function quotedJson(value: unknown): string {
  return quoted(inertJson(JSON.stringify(value)));
}

/** With its version and group, since two groups can share a plural. */
function resourceOf({ plural, apiVersion }: KindInfo): string {
  const group = groupOf(apiVersion);
  return group ? `${plural}.${apiVersion.slice(group.length + 1)}.${group}` : plural;
}

export function kubectlIn(context: string | undefined): string {
  return context === undefined ? 'kubectl' : `kubectl --context=${quoted(context)}`;
}

/** The arguments that name objects of one kind and namespace. */
export function namesOf(kind: KindInfo, objects: readonly Ref[]): string {
  const namespace = objects[0]?.namespace;
  const scope = namespace === undefined ? [] : [`--namespace=${quoted(namespace)}`];
  return [...objects.map(({ name }) => quoted(`${resourceOf(kind)}/${name}`)), ...scope].join(' ');
}

export function kubectlFor(kind: KindInfo, { target, edit }: Write, context: string | undefined): string {
  const kubectl = kubectlIn(context);
  const path = objectPath(kind, target);
  if (edit.type === 'delete') {
    // Only the raw form can make the UID a precondition.
    const options = quotedJson(guardedDeletion(target, edit.propagation));
    return `printf '%s' ${options} | ${kubectl} delete --raw ${quoted(path)} -f - >/dev/null`;
  }
  const patch = `--type=json --patch=${quotedJson(guardedPatch(target, edit))}`;
  if (needsFinalize(target, edit)) {
    return [
      `${kubectl} get --raw ${quoted(path)}`,
      `${kubectl} patch --local -f - -o json ${patch}`,
      `${kubectl} replace --raw ${quoted(`${path}/finalize`)} -f - >/dev/null`,
    ].join(' | ');
  }
  return `${kubectl} patch ${namesOf(kind, [target])} ${patch}`;
}
