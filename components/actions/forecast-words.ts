import type { Forecast } from '@/lib/model/forecast';
import type { Ref } from '@/lib/model/ref';
import { counted, listed, say, type Sentence } from '@/lib/model/sentence';

type Column = keyof Forecast['counts'];

const NAMED = 3;
const KINDS = 4;
const HANGS = 3;

/** A few by name; many by kind, naming any that is alone of its kind. */
function whichOf({ counts, kinds }: Forecast, column: Column, objects: readonly Ref[]): Sentence {
  if (counts[column] <= NAMED) return listed(objects);
  const rows = kinds.filter((row) => row[column] > 0).sort((a, b) => b[column] - a[column]);
  const rest = rows.slice(KINDS).reduce((sum, row) => sum + row[column], 0);
  const shown = rows.slice(0, KINDS).map((row) => {
    const only = row[column] === 1 ? objects.find(({ kind }) => kind === row.kind) : undefined;
    return only ?? counted(row[column], row.kind);
  });
  return listed(rest > 0 ? [...shown, counted(rest, 'other')] : shown, KINDS + 1);
}

function fateOf(
  forecast: Forecast,
  column: Exclude<Column, 'survivors'>,
  one: string,
  many: string,
): Sentence[] {
  const count = forecast.counts[column];
  const which = whichOf(forecast, column, forecast[column]);
  if (count === 0) return [];
  if (count === 1) return [say`${which} ${one}.`];
  const isOfOneKind = forecast.kinds.some((row) => row[column] === count);
  return [
    count > NAMED && isOfOneKind
      ? say`${which} ${many}.`
      : say`${counted(count, 'object')} ${many}: ${which}.`,
  ];
}

function survivalOf(forecast: Forecast): Sentence[] {
  const { survivors, counts } = forecast;
  const [first] = survivors;
  if (!first) return [];
  if (counts.survivors === 1) {
    return [
      first.keptBy
        ? say`${first.object} stays: ${first.keptBy} owns it too.`
        : say`${first.object} stays, without that owner.`,
    ];
  }
  const which = whichOf(
    forecast,
    'survivors',
    survivors.map(({ object }) => object),
  );
  return [
    say`${which} stay${survivors.every(({ keptBy }) => keptBy) ? ': each has another owner' : ', without that owner'}.`,
  ];
}

function hangsOf({ hangs, afterwards }: Forecast): Sentence[] {
  const lines = hangs
    .slice(0, HANGS)
    .map((hang) =>
      hang.alike > 1 ? say`${hang} Likewise for ${counted(hang.alike - 1, 'more object')}.` : hang,
    );
  if (hangs.length > HANGS)
    lines.push(
      say`There ${hangs.length - HANGS === 1 ? 'is' : 'are'} ${counted(hangs.length - HANGS, 'more cause')}.`,
    );
  if (!afterwards) return lines;
  const { goneCount, stuckCount } = afterwards;
  const gone =
    goneCount === 0
      ? 'nothing more goes'
      : `${counted(goneCount, 'more object')} ${goneCount === 1 ? 'goes' : 'go'}`;
  const left =
    stuckCount === 0
      ? 'nothing hangs'
      : `${counted(stuckCount, 'object')} still ${stuckCount === 1 ? 'hangs' : 'hang'}`;
  return [...lines, say`Once the controllers that are alive have finished, ${gone} and ${left}.`];
}

/** A forecast as the lines of a list. */
export function forecastLines(forecast: Forecast): Sentence[] {
  const { gone, stuck, uncertain } = forecast.counts;
  const isToldByItsHang = stuck === 1 && forecast.hangs[0]?.object.uid === forecast.stuck[0]?.uid;
  return [
    ...(gone + stuck + uncertain === 0 ? [say`Nothing is deleted.`] : []),
    ...fateOf(forecast, 'gone', 'goes', 'go'),
    ...survivalOf(forecast),
    ...(isToldByItsHang ? [] : fateOf(forecast, 'stuck', 'is left terminating', 'are left terminating')),
    ...hangsOf(forecast),
    ...fateOf(forecast, 'uncertain', 'is uncertain, because of a race', 'are uncertain, because of a race'),
  ];
}
