import type { Dump } from '@/lib/dump/dump';
import { summariseCoverage } from '@/lib/graph/coverage';
import type { Coverage, KindCoverage } from '@/lib/model/source/coverage';
import { describeOmission } from '@/lib/model/source/dump-report';
import { counted, listed } from '@/lib/model/text/sentence';
import type { Reading } from './reading';

const NAMED_KINDS = 8;
const SHOWN_REASONS = 10;

/** The reading is over, so a kind that is still being listed is a gap too. */
export function finalCoverage({ engine: { graph } }: Reading): Coverage {
  const coverage = summariseCoverage(graph);
  const late = graph
    .kinds()
    .filter(({ watched }) => watched)
    .flatMap(({ groupKind }): KindCoverage[] => {
      const scopes = graph.coverages(groupKind);
      return scopes.length > 0
        ? scopes.filter(({ state }) => state === 'syncing')
        : [{ groupKind, state: 'syncing' }];
    })
    .map((scope) => ({ ...scope, message: 'Not listed within --timeout.' }));
  return { ...coverage, gaps: [...coverage.gaps, ...late] };
}

/** One line for each reason, with the kinds that it hid. */
export function describeGaps(gaps: readonly KindCoverage[]): string[] {
  // Each refusal is worded differently, but they all say the same.
  const byReason = Map.groupBy(gaps, ({ state, message }) =>
    state === 'forbidden' && /forbidden/i.test(message ?? state) ? 'Forbidden.' : (message ?? state),
  );
  const lines = [...byReason].map(([reason, alike]) => {
    const kinds = new Set(alike.map(({ groupKind }) => groupKind));
    return `${listed([...kinds], NAMED_KINDS).summary}: ${reason}`;
  });
  const hidden = lines.length - SHOWN_REASONS;
  return hidden > 0
    ? [...lines.slice(0, SHOWN_REASONS), `${counted(hidden, 'more reason')}: see -o json.`]
    : lines;
}

function clockCaveat({ capturedAt, isUndated, isTimeInferred }: Dump): string {
  const time = new Date(capturedAt).toISOString().replace(/\.\d+/, '');
  if (isUndated)
    return `Nothing dates the dump, so every held deletion counts as stuck. It was saved at ${time} or later.`;
  return isTimeInferred
    ? `Ages run to ${time}, the newest timestamp in the dump.`
    : `The dump was taken at ${time}.`;
}

/** What a reader of the answer should know about the dump that it rests on. */
export function dumpCaveats({ dump }: Reading): string[] {
  if (!dump) return [];
  return [
    ...(dump.passedOver ?? []).map(describeOmission),
    clockCaveat(dump),
    ...(dump.isWhole ? ['It is taken as whole, on your word: what it lacks counts as gone.'] : []),
    ...(dump.records.some(({ managers }) => managers.length > 0)
      ? []
      : [
          'It has no managedFields, so it shows less of each controller. kubectl keeps them with --show-managed-fields.',
        ]),
  ];
}
