import pLimit from 'p-limit';
import { ANY_SCHEMA, type Stage } from '../cluster/stage';
import { until } from '../support/until';

/** Each in a group of its own, since the server checks a new CRD's names against all others in its group. */
export async function defineKinds(stage: Stage, count: number): Promise<{ group: string; kind: string }[]> {
  const kinds = await pLimit(8).map(Array.from({ length: count }), async (_, index) => {
    const [kind, plural, group] = ['Thing', 'things', `g${index}.${stage.group}`];
    const versions = [{ name: 'v1', served: true, storage: true, schema: ANY_SCHEMA }];
    const spec = { group, scope: 'Namespaced', names: { kind, plural }, versions };
    await stage.make(
      'apiextensions.k8s.io/v1',
      'CustomResourceDefinition',
      `${plural}.${group}`,
      {},
      { spec },
    );
    return { group, kind };
  });
  await until('every kind to be served', async () => {
    const { groups } = await stage.api.request<{ groups: { name: string }[] }>('GET', '/apis');
    return groups.filter(({ name }) => name.endsWith(`.${stage.group}`)).length >= count;
  });
  return kinds;
}
