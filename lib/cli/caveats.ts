import { summariseCoverage } from '@/lib/graph/coverage';
import type { Coverage, KindCoverage } from '@/lib/model/source/coverage';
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

/** What a reader of the answer should know about the dump that it rests on. */
export function dumpCaveats({ dump }: Reading): string[] {
  if (!dump) return [];
  const time = new Date(dump.capturedAt).toISOString().replace(/\.\d+/, '');
  return [
    dump.isTimeInferred
      ? `Ages run to ${time}, the newest timestamp in the dump.`
      : `The dump was taken at ${time}.`,
    ...(dump.records.some(({ managers }) => managers.length > 0)
      ? []
      : [
          'It has no managedFields, so it shows less of each controller. kubectl keeps them with --show-managed-fields.',
        ]),
  ];
}
