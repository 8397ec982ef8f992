import type { Forecast } from '@/lib/model/actions/forecast';
import type { Ref } from '@/lib/model/objects/ref';
import { counted, listed, say, type Sentence } from '@/lib/model/text/sentence';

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

function linesOf(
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

function hangsOf({ hangs }: Forecast): Sentence[] {
  const lines = hangs
    .slice(0, HANGS)
    .map((hang) =>
      hang.alike > 1 ? say`${hang} Likewise for ${counted(hang.alike - 1, 'more object')}.` : hang,
    );
  if (hangs.length > HANGS)
    lines.push(
      say`There ${hangs.length - HANGS === 1 ? 'is' : 'are'} ${counted(hangs.length - HANGS, 'more cause')}.`,
    );
  return lines;
}

function moreOf({ gone, goneCount }: NonNullable<Forecast['onceCleared']>): Sentence {
  if (goneCount === 0) return say`nothing more goes`;
  const which = goneCount <= NAMED ? listed(gone) : counted(goneCount, 'more object');
  return say`${which} ${goneCount === 1 ? 'goes' : 'go'}`;
}

function laterOf({ afterwards, onceCleared }: Forecast): Sentence[] {
  const stuck = afterwards?.stuckCount ?? 0;
  const left =
    stuck === 0 ? 'nothing hangs' : `${counted(stuck, 'object')} still ${stuck === 1 ? 'hangs' : 'hang'}`;
  return [
    afterwards && say`Once the controllers that are alive have finished, ${moreOf(afterwards)} and ${left}.`,
    onceCleared && say`Once the hang is cleared, ${moreOf(onceCleared)} too.`,
  ].filter((line) => line !== undefined);
}

/** A forecast as the lines of a list. What it could not see is listed after them. */
export function forecastLines(forecast: Forecast): Sentence[] {
  const { counts, hangs, afterwards, onceCleared, unseen } = forecast;
  const isToldByItsHang = counts.stuck === 1 && hangs[0]?.object.uid === forecast.stuck[0]?.uid;
  const isHarmless =
    counts.gone + counts.stuck + counts.uncertain + unseen.length === 0 &&
    !afterwards?.goneCount &&
    !onceCleared;
  return [
    ...(isHarmless ? [say`Nothing is deleted.`] : []),
    ...linesOf(forecast, 'gone', 'goes', 'go'),
    ...survivalOf(forecast),
    ...(isToldByItsHang ? [] : linesOf(forecast, 'stuck', 'is left terminating', 'are left terminating')),
    ...hangsOf(forecast),
    ...linesOf(forecast, 'uncertain', 'may go or stay', 'may go or stay'),
    ...laterOf(forecast),
  ];
}
