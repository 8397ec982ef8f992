import type { Prediction } from '@/lib/forecast/forecast';
import type { LeftBehind } from '@/lib/forecast/left-behind';
import type { World } from '@/lib/forecast/world';
import { isTerminating, type ObjectRecord } from '@/lib/model/objects/record';
import type { Harm } from '@/lib/model/actions/plan';
import type { Ref } from '@/lib/model/objects/ref';
import { code, counted, listed, say, type Sentence } from '@/lib/model/text/sentence';
import type { Assessment, Notes } from './assessment';
import { dataWarnings } from './data-loss';
import { inUseWarnings } from './in-use';

const TOLD = 3;

/** The first few, and a count of the rest. */
function few(topic: string, sentences: Sentence[]): Notes {
  const distinct = [...new Map(sentences.map((sentence) => [sentence.summary, sentence])).values()];
  const rest = distinct.length - TOLD;
  return Object.fromEntries(
    distinct
      .slice(0, TOLD)
      .map((sentence, index) => [
        `${topic} ${index}`,
        index === TOLD - 1 && rest > 0
          ? say`${sentence} There ${rest === 1 ? 'is' : 'are'} ${counted(rest, 'more case')} like this.`
          : sentence,
      ]),
  );
}

function distinctRefs(objects: Ref[]): Ref[] {
  return [...new Map(objects.map((object) => [object.uid, object])).values()];
}

function controllerWarnings({ holders, served }: LeftBehind, sees: (object: Ref) => boolean): Notes {
  const byController = Map.groupBy(holders, ({ controller }) => controller.uid).values();
  const stranded = [...byController].flatMap((alike) => {
    const finalizers = [
      ...new Map(alike.map(({ finalizer, holder }) => [finalizer, code(finalizer, holder)])).values(),
    ];
    const shown = distinctRefs(alike.map(({ holder }) => holder).filter(sees));
    const objects = shown.length > 0 ? listed(shown) : 'objects that you may not see';
    return alike
      .slice(0, 1)
      .map(
        ({ controller }) =>
          say`This stops ${controller}, so nothing will remove ${listed(finalizers)} from ${objects}. Delete those first, while it runs.`,
      );
  });
  const callers = (isNeeded: boolean): Ref[] =>
    distinctRefs(served.filter((one) => one.isNeeded === isNeeded).map(({ object }) => object));
  const [needed, optional] = [callers(true), callers(false)];
  return {
    ...few('holders', stranded),
    needed:
      needed.length > 0 &&
      say`This takes away the backend of ${listed(needed, 5)}, so every request that needs it will fail. Delete or change that first.`,
    optional:
      optional.length > 0 &&
      say`This takes away the backend of ${listed(optional, 5)}. Requests will pass there unchecked.`,
  };
}

/** The risks that show only in the forecast of all the writes together. */
export function hazardsOf(world: World, prediction: Prediction, sees: (object: Ref) => boolean): Assessment {
  const { lists, going, leftBehind } = prediction;
  const edited = new Set(
    world.writes.flatMap(({ edit, target }) =>
      edit.type === 'update' && !isTerminating(target) ? target.uid : [],
    ),
  );
  const isLost = (record: ObjectRecord): boolean => edited.has(record.uid);
  const deleted = [...lists.gone, ...lists.stuck, ...lists.uncertain];
  const collected = deleted.filter((record) => isLost(record) && !world.warnings.has(record.uid));
  const isCertain = [...lists.gone, ...lists.stuck].some(isLost);
  return {
    confirmation:
      isCertain || collected.length > 0 ? 'typed' : world.handedOver().length > 0 ? 'click' : 'none',
    warnings: {
      collected:
        collected.length > 0 &&
        say`This gets ${listed(collected)} deleted. To keep an object whose other references are invalid, drop those first or give it a new owner.`,
      ...few(
        'deleter',
        [...deleted, ...going.afterwards].flatMap(({ uid }) => world.warnings.get(uid) ?? []),
      ),
      ...dataWarnings(world, prediction, sees),
      ...few('in use', inUseWarnings(world, prediction, sees)),
      ...controllerWarnings(leftBehind, sees),
    },
  };
}

/** What no controller that is alive will put right. A hang that only some orderings have counts. */
export function harmsOf(world: World, prediction: Prediction): Harm[] {
  const { counts, hangs, afterwards } = prediction.forecast;
  const harms: Record<Harm, boolean> = {
    hang: afterwards ? afterwards.stuckCount > 0 : counts.stuck > 0 || hangs.length > 0,
    'data-loss': Object.values(dataWarnings(world, prediction, () => true)).some(Boolean),
    'abandoned-finalizer': prediction.leftBehind.holders.length > 0,
  };
  return (Object.keys(harms) as Harm[]).filter((harm) => harms[harm]);
}
