import { causeOf } from '@/lib/diagnosis/cause';
import type { Context } from '@/lib/graph/context';
import { factsOf } from '@/lib/model/facts';
import type { Cause } from '@/lib/model/finding';
import { CRD, definitionNameOf } from '@/lib/model/kinds';
import type { ObjectRecord } from '@/lib/model/record';
import type { GroupKind } from '@/lib/model/ref';
import { code, say } from '@/lib/model/sentence';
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

/** A kind's dead conversion webhook. `blamed`: an error has named it, so it needs no other proof. */
export function deadConversion(context: Context, groupKind: GroupKind, blamed = false): Cause[] {
  const crd = definitionOf(context, groupKind);
  const conversion = factsOf(crd, 'crd')?.conversion;
  if (!crd || !conversion) return [];
  const backend = backendOf(context, conversion.service);
  const listFails = context.graph
    .coverages(groupKind)
    .some(({ message }) => message?.includes('conversion webhook'));
  const converts = (context.graph.kind(groupKind)?.apiVersions.length ?? 0) > 1;
  if (!blamed && !listFails && !(converts && isDead(backend))) return [];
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
