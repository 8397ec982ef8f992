import { lookup } from '@/lib/graph/context';
import { factsOf, type ServiceName } from '@/lib/model/objects/facts';
import { API_SERVICE, CRD } from '@/lib/model/objects/kinds';
import { compareRefs, type Ref, refOf } from '@/lib/model/objects/ref';
import { allHooks } from './admission';

/** Something for which the API server calls a Service. */
export interface Served {
  /** The webhook configuration, APIService or CRD. */
  object: Ref;
  service: ServiceName;
  /** False for a webhook whose failure is ignored. */
  isNeeded: boolean;
}

/** By the Service's namespace. */
export const allServed = lookup((context): Map<string, Served[]> => {
  const { graph } = context;
  const served = [
    ...allHooks(context).map(({ configuration, webhook: { service, failsClosed } }) => ({
      object: configuration,
      service,
      isNeeded: failsClosed,
    })),
    ...[API_SERVICE, CRD]
      .flatMap((groupKind) => graph.ofKind(groupKind).sort(compareRefs))
      .map((record) => ({
        object: refOf(record),
        service: (factsOf(record, 'api-service') ?? factsOf(record, 'crd')?.conversion)?.service,
        isNeeded: true,
      })),
  ].filter((entry): entry is Served => entry.service !== undefined);
  return Map.groupBy(served, ({ service }) => service.namespace);
});
