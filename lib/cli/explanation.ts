import type { Diagnosis } from '@/lib/diagnosis/diagnosis';
import type { Detail } from '@/lib/model/diagnosis/detail';
import type { Cause } from '@/lib/model/diagnosis/finding';
import type { ObjectRecord } from '@/lib/model/objects/record';
import { counted } from '@/lib/model/text/sentence';
import { formatDuration } from '@/lib/model/text/duration';
import type { Evidence, Judgement } from '@/lib/model/controllers/verdict';
import { plain, section, spoken, styled, toned, wrapped } from './terminal';
import { objectLine, waitTree } from './wait-tree';

const SHOWN_CAUSES = 8;

function evidenceLines(evidence: readonly Evidence[], now: number): string[] {
  const ago = (at?: string): string =>
    at ? styled('dim', ` (${formatDuration(now - Date.parse(at))} ago)`) : '';
  return evidence.map((item) => wrapped('    - ', spoken(item) + ago(item.at)));
}

function judgementLines({ name, verdict, evidence, known }: Judgement, now: number): string[] {
  return [
    `  ${plain(name)}: ${toned(verdict)}`,
    ...evidenceLines(evidence, now),
    ...(known?.ifRemoved ? [wrapped('    If removed: ', plain(known.ifRemoved))] : []),
  ];
}

/** One of each trouble stands for its like. */
function causeLines(causes: readonly Cause[], now: number): string[] {
  const troubles = [...Map.groupBy(causes, ({ key }) => key).values()].flatMap((alike) => alike.slice(0, 1));
  const lines = troubles.slice(0, SHOWN_CAUSES).flatMap((cause) => {
    const alike = cause.alike > 1 ? ` The same goes for ${counted(cause.alike - 1, 'more object')}.` : '';
    return [
      '',
      wrapped('  ', spoken(cause) + alike),
      ...(cause.judgement ? judgementLines(cause.judgement, now) : []),
      ...evidenceLines(cause.evidence ?? [], now),
      wrapped(`  ${styled('bold', 'Fix:')} `, spoken(cause.advice)),
    ];
  });
  const hidden = troubles.length - SHOWN_CAUSES;
  return [...lines.slice(1), ...(hidden > 0 ? ['', `  ${counted(hidden, 'more cause')}: see -o json.`] : [])];
}

function ownerLines({ owners }: Detail): string[] {
  return owners.map(({ kind, name, controller, blockOwnerDeletion, state }) => {
    const flags = [state, ...(controller ? ['controller'] : []), ...(blockOwnerDeletion ? ['blocking'] : [])];
    return `  ${plain(`${kind}/${name}`)}  ${styled('dim', flags.join(', '))}`;
  });
}

/** The chain of waits and its causes or, for an object that is not being deleted, what would matter if it were. */
export function explain(diagnosis: Diagnosis, record: ObjectRecord, detail: Detail): string[] {
  const now = diagnosis.now();
  const { deletion, findings, finalizers, notes } = detail;
  const others = findings.filter(({ type }) => type !== 'stuck-deletion');
  const rest = [
    ...others.flatMap(({ type, causes }) => section(`Finding: ${type}`, causeLines(causes, now))),
    ...section(
      'Notes',
      notes.map((note) => wrapped('  ', spoken(note))),
    ),
  ];
  if (!deletion) {
    const explained = new Set(others.flatMap(({ causes }) => causes.map(({ finalizer }) => finalizer)));
    const unexplained = finalizers.filter(({ name }) => !explained.has(name));
    return [
      objectLine(diagnosis, record),
      ...section('Owners', ownerLines(detail)),
      ...section(
        'Finalizers',
        unexplained.flatMap((judgement) => judgementLines(judgement, now)),
      ),
      ...rest,
    ];
  }
  const { causes, path, next } = deletion;
  const onPath = new Set([...path, ...causes.map(({ object }) => object)].map(({ uid }) => uid));
  return [
    ...waitTree(diagnosis, record, onPath),
    ...section(new Set(causes.map(({ key }) => key)).size > 1 ? 'Causes' : 'Cause', causeLines(causes, now)),
    ...section('Will block next', causeLines(next, now)),
    ...rest,
  ];
}
