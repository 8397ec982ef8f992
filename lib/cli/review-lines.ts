import { forecastLines } from '@/lib/model/actions/forecast-words';
import type { Plan } from '@/lib/model/actions/plan';
import type { Runbook, Step } from '@/lib/model/actions/runbook';
import type { Ref } from '@/lib/model/objects/ref';
import { counted, listed, type Sentence } from '@/lib/model/text/sentence';
import { plain, section, spoken, styled, toned, wrapped } from './terminal';

const NAMED = 8;

function bullets(sentences: readonly Sentence[]): string[] {
  return sentences.map((sentence) => wrapped('  - ', spoken(sentence)));
}

/** The forecast of a plan or a runbook, with what it warns of and what it could not see. */
export function forecastSections({
  forecast,
  explanation,
}: Pick<Plan, 'forecast' | 'explanation'>): string[] {
  return [
    ...section('Forecast', bullets([...forecastLines(forecast), ...explanation.consequences])),
    ...section('Warnings', bullets(explanation.warnings)),
    ...section('Not seen', bullets(forecast.unseen)),
  ];
}

function choiceOf({ id, state, option, mayLeaveOut }: Step): string[] {
  if (option) return state === 'write' ? [] : [`${option}: --add ${id}`];
  return mayLeaveOut && state !== 'left-out' ? [`--leave-out ${id}`] : [];
}

function stepLines(step: Step, index: number): string[] {
  const { state, verdict, checkFirst, deferred, note, command } = step;
  const marks = [
    ...(verdict ? [toned(verdict)] : []),
    ...(state === 'write' ? [] : [styled('yellow', state.replace('-', ' '))]),
    ...(checkFirst && state === 'write' ? [styled('yellow', 'check first')] : []),
    ...(deferred && state === 'write' ? [styled('dim', 'in a later run')] : []),
  ];
  const indent = '      ';
  return [
    wrapped(
      `${String(index + 1).padStart(4)}. `,
      spoken(step) + (marks.length > 0 ? `  [${marks.join(', ')}]` : ''),
    ),
    wrapped(indent, spoken(note)),
    ...(command ? [`${indent}$ ${plain(command)}`] : []),
    ...choiceOf(step).map((choice) => indent + styled('dim', `(${choice})`)),
  ];
}

function inventoryLines(objects: Ref[], count: number): string[] {
  const shown = objects.slice(0, NAMED);
  const rest = count > shown.length ? [counted(count - shown.length, 'other')] : [];
  return count > 0 ? [wrapped('  ', spoken(listed([...shown, ...rest], NAMED + 1)))] : [];
}

export function runbookLines(runbook: Runbook): string[] {
  const { explanation, outlook, inventory, steps } = runbook;
  return [
    spoken(explanation.title),
    wrapped('', spoken(outlook)),
    ...inventory.flatMap(({ title, objects, objectCount }) =>
      section(title, inventoryLines(objects, objectCount)),
    ),
    ...section('Steps', steps.flatMap(stepLines)),
    ...forecastSections(runbook),
  ];
}
