// A webhook is called only between two versions: `crConverter.ConvertToVersion` in k8s.io/apiextensions-apiserver.
import { causeOf } from '@/lib/rules/cause';
import type { Context } from '@/lib/graph/context';
import { type CrdFacts, factsOf } from '@/lib/model/objects/facts';
import type { Cause } from '@/lib/model/diagnosis/finding';
import { CRD, definitionNameOf } from '@/lib/model/objects/kinds';
import type { ObjectRecord } from '@/lib/model/objects/record';
import type { GroupKind } from '@/lib/model/objects/ref';
import { code, say } from '@/lib/model/text/sentence';
import { backendOf, describeBackend, isDead } from './backends';

export function definitionOf({ graph }: Context, groupKind: GroupKind): ObjectRecord | undefined {
  const info = graph.kind(groupKind);
  return info && graph.named(CRD, undefined, definitionNameOf(info));
}

/** The kinds whose conversion an error message blames. */
export function kindsFailingConversion(message: string): GroupKind[] {
  return [...message.matchAll(/conversion webhook for ([\w.-]+)\/\w+, Kind=(\w+)/g)].map(
    ([, group = '', kind = '']) => `${kind}.${group}`,
  );
}

export function converterOf(context: Context, groupKind: GroupKind): CrdFacts['conversion'] {
  return factsOf(definitionOf(context, groupKind), 'crd')?.conversion;
}

/** How many instances are stored in another version than the preferred one, which is what controllers ask for. */
export function convertedShare(context: Context, groupKind: GroupKind): 'none' | 'some' | 'all' {
  const { apiVersions = [] } = context.graph.kind(groupKind) ?? {};
  const stored = factsOf(definitionOf(context, groupKind), 'crd')?.storedVersions;
  if (!stored) return apiVersions.length > 1 ? 'some' : 'none';
  const others = stored.filter((version) => !apiVersions[0]?.endsWith(`/${version}`));
  return others.length === 0 ? 'none' : others.length < stored.length ? 'some' : 'all';
}

/** A kind's dead conversion webhook. `blamed`: an error has named it, so it needs no other proof. */
export function deadConversion(context: Context, groupKind: GroupKind, blamed = false): Cause[] {
  const crd = definitionOf(context, groupKind);
  const conversion = factsOf(crd, 'crd')?.conversion;
  if (!crd || !conversion) return [];
  const backend = backendOf(context, conversion.service);
  const listFails = context.graph
    .coverages(groupKind)
    .some(({ message }) => message?.includes('conversion webhook'));
  if (!blamed && !listFails && !(convertedShare(context, groupKind) !== 'none' && isDead(backend))) return [];
  const why = describeBackend(backend, conversion.service, crd);
  return [
    causeOf(
      'conversion-webhook',
      crd,
      say`The conversion webhook of ${crd} fails, as ${why}, so objects of that kind cannot be changed or deleted.`,
      {
        permanent: backend === 'missing',
        advice: say`Restore the webhook. If the versions share a schema, set ${code('spec.conversion.strategy')} to ${code('None')} instead.`,
      },
    ),
  ];
}
