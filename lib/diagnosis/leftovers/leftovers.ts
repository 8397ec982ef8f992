import type { Draft } from '@/lib/diagnosis/findings/draft';
import { memoized } from '@/lib/graph/context';
import { ByInputs } from '@/lib/model/by-identity';
import type { Cause } from '@/lib/model/diagnosis/finding';
import { totalSize } from '@/lib/model/objects/quantity';
import { compareRefs } from '@/lib/model/objects/ref';
import { counted, listed, say } from '@/lib/model/text/sentence';
import { causeOf, deleteFix } from '@/lib/rules/cause';
import { idleBindings } from './bindings';
import { controllerRemains } from './dead-controllers';
import type { Leftover } from './leftover';
import { abandonedMembers } from './members';
import { releasedVolumes, retainedClaims } from './storage';
import { type Use, useOf } from './use';

/** An object that several of these find is told by the first. */
const SOURCES = [releasedVolumes, retainedClaims, abandonedMembers, controllerRemains, idleBindings];

function causeFor({ object, reason, origin, summary, evidence, advice }: Leftover, use?: Use): Cause {
  const cause = causeOf(reason, object, use ? say`${summary} ${use.words}` : summary, {
    shared: origin.key,
    advice: use
      ? say`${use.isCertain ? 'Keep it for as long as that is so' : 'Check that before you delete it'}.`
      : advice,
    fixes: use ? [] : [deleteFix(object)],
  });
  return { ...cause, evidence, inUse: use?.isCertain };
}

function draftOf(sorted: Leftover[], uses: (Use | undefined)[]): Draft[] {
  const causes = sorted.map((leftover, index) => causeFor(leftover, uses[index]));
  return sorted.slice(0, 1).map(({ object, origin }) => {
    const noun = sorted.every((other) => other.object.kind === object.kind) ? object.kind : 'object';
    const size = totalSize(sorted.map((other) => other.size));
    const what =
      sorted.length === 1 ? say`${object}` : say`${counted(sorted.length, noun)} of ${origin.name}`;
    const used = causes.flatMap((cause) => (cause.inUse ? cause.object : []));
    const affected = sorted.map((other) => other.object);
    const title = size === undefined ? what : say`${what} (${size})`;
    const inUse = used.length === 0 ? '' : say` Still in use: ${listed(used)}.`;
    return {
      type: 'leftover',
      severity: 'info',
      affected,
      causes,
      title,
      summary: sorted.length === 1 ? undefined : say`${origin.brief}: ${listed(affected)}.${inUse}`,
      brief: origin.brief,
    };
  });
}

const drafts = new ByInputs<Draft[]>();

/** One finding for each place that leftovers came from. */
export const leftovers = memoized((context): Draft[] => {
  const byUid = Map.groupBy(
    SOURCES.flatMap((find) => find(context)),
    ({ object }) => object.uid,
  );
  const told = [...byUid.values()].flatMap((alike) => alike.slice(0, 1));
  return [...Map.groupBy(told, ({ origin }) => origin.key).values()].flatMap((alike) => {
    const uses = alike
      .sort((a, b) => compareRefs(a.object, b.object))
      .map(({ object }) => useOf(context, object.uid));
    return drafts.get([...alike, ...uses], () => draftOf(alike, uses));
  });
});
