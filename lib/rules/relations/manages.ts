// A tool that deletes what it manages before it lets go. `TOOLS` names the upstream function of each.
import type { Context } from '@/lib/graph/context';
import { MANAGES_LINK } from '@/lib/model/relations/links';
import { managerKeyOf, type Pruning, type Tool, TOOLS } from '@/lib/model/relations/manages';
import { APPLICATION } from '@/lib/model/relations/uses';
import { matchGlob } from '@/lib/model/controllers/names';
import { isTerminating, type ObjectRecord } from '@/lib/model/objects/record';
import { compareRefs } from '@/lib/model/objects/ref';
import { say } from '@/lib/model/text/sentence';
import type { Guard } from '@/lib/rules/rule';
import { onObject } from '@/lib/rules/wait';

function keysOf(manager: ObjectRecord): string[] {
  return [
    manager.uid,
    managerKeyOf({ groupKind: manager.groupKind, name: manager.name }),
    manager.labels['applyset.kubernetes.io/id'],
  ].filter((key) => key !== undefined);
}

/** What bears this tool's mark of the manager, or is listed by the manager itself. */
export function managedBy({ graph }: Context, manager: ObjectRecord, { read }: Tool): ObjectRecord[] {
  const keys = keysOf(manager);
  const marked = keys
    .flatMap((key) => graph.indexed('managed', key))
    .filter((record) => {
      const pointer = read(record);
      return (
        pointer &&
        keys.includes(managerKeyOf(pointer) ?? '') &&
        (pointer.namespace ?? manager.namespace) === manager.namespace
      );
    });
  const listed = (manager.links?.named ?? []).flatMap(({ relation, groupKind = '', namespace, name }) => {
    const scope = graph.kind(groupKind)?.namespaced ? namespace : undefined;
    return (relation === MANAGES_LINK && graph.named(groupKind, scope, name)) || [];
  });
  return [...new Set([...marked, ...listed])].filter(({ uid }) => uid !== manager.uid);
}

function guardFor(tool: Tool, pruning: Pruning): Guard {
  const finalizerOn = (holder: ObjectRecord): string | undefined =>
    holder.finalizers.find((name) => matchGlob(pruning.finalizer, name) !== undefined);
  const pruned = (context: Context, holder: ObjectRecord): ObjectRecord[] =>
    holder.links?.keepsManaged
      ? []
      : managedBy(context, holder, tool).filter((record) => !pruning.spares(record));
  return {
    handles: ({ groupKind }, finalizer) =>
      matchGlob(pruning.finalizer, finalizer) !== undefined && (pruning.of ?? groupKind) === groupKind,
    applies: (holder, finalizer) => finalizer === finalizerOn(holder),
    isOutside: true,
    mayBeForced: true,
    awaitedKinds: [],
    awaited: (context, holder) => (pruning.waits ? pruned(context, holder) : []),
    work(client, holder) {
      // Argo CD may know this cluster by any name or address.
      if (
        holder.groupKind === APPLICATION &&
        holder.links?.keepsManaged &&
        managedBy(client.context, holder, tool).length > 0
      )
        client.assume(
          say`${holder} names another cluster, yet objects here bear its mark. If it means this one, they are deleted too, claims included.`,
        );
      const propagation = pruning.propagation(finalizerOn(holder) ?? '');
      for (const record of pruned(client.context, holder))
        if (!isTerminating(record))
          client.later(record, (current) => client.delete(current, { propagation }));
    },
    explain: (context, holder) =>
      pruned(context, holder).filter(isTerminating).sort(compareRefs).map(onObject),
  };
}

export const pruners: Guard[] = TOOLS.flatMap((tool) => (tool.pruning ? guardFor(tool, tool.pruning) : []));
