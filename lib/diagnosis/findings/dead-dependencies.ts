// What the API server must call, and cannot.
import { type Context, hasSettled, memoized } from '@/lib/graph/context';
import type { Cause } from '@/lib/model/diagnosis/finding';
import { API_SERVICE, CRD, SERVICE } from '@/lib/model/objects/kinds';
import { isTerminating, type ObjectRecord } from '@/lib/model/objects/record';
import { code, say, type Sentence } from '@/lib/model/text/sentence';
import { causeOf, deleteFix } from '@/lib/rules/cause';
import { describeBackend } from '@/lib/rules/requests/backends';
import { allServed, type Served } from '@/lib/rules/requests/served';
import { isBackendUninstalled } from '@/lib/rules/requests/uninstalled';
import { type Draft, draftsByKey } from './draft';

function wordsFor(caller: ObjectRecord, why: Sentence): { summary: Sentence; advice: Sentence } {
  if (caller.groupKind === CRD) {
    return {
      summary: say`The conversion webhook of ${caller} cannot be called, as ${why}. A request that needs another version than the stored one will fail, and can hold up a namespace.`,
      advice: say`Restore the webhook. If the versions share a schema, set ${code('spec.conversion.strategy')} to ${code('None')} instead.`,
    };
  }
  if (caller.groupKind === API_SERVICE) {
    return {
      summary: say`${caller} cannot answer, as ${why}. No namespace can finish deleting while it is registered.`,
      advice: say`Restore its backend or, if that was uninstalled, delete the APIService.`,
    };
  }
  return {
    summary: say`A webhook of ${caller} fails closed, and ${why}. Every request that it matches will be refused.`,
    advice: say`Restore the webhook's backend or, if that was uninstalled, delete the configuration or that one webhook.`,
  };
}

function causeFor(context: Context, { object, service, isNeeded }: Served): Cause[] {
  const { graph } = context;
  // Not `backendOf`, which would watch the endpoints of every healthy one.
  const isGone =
    !graph.named(SERVICE, service.namespace, service.name) && graph.isLive(SERVICE, service.namespace);
  const caller = isNeeded && isGone ? graph.object(object.uid) : undefined;
  if (!caller || isTerminating(caller) || !graph.isLive(caller.groupKind) || !hasSettled(context, caller.uid))
    return [];
  const { summary, advice } = wordsFor(caller, describeBackend('missing', service, caller));
  const mayGo = caller.groupKind !== CRD && isBackendUninstalled(context, caller);
  const shared = `${service.namespace}/${service.name}`;
  return [
    causeOf('service-gone', caller, summary, {
      shared,
      permanent: true,
      advice,
      fixes: mayGo ? [deleteFix(caller)] : [],
    }),
  ];
}

/** One finding for each Service that is gone. */
export const deadDependencies = memoized((context): Draft[] =>
  draftsByKey(
    [...allServed(context).values()].flat().flatMap((served) => causeFor(context, served)),
    ({ key, object }) => ({
      type: 'dead-dependency',
      severity: 'warning',
      brief: say`Calls Service ${code(key.slice(key.indexOf(':') + 1), object)}, which is gone`,
    }),
  ),
);
