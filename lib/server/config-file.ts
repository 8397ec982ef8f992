import { type Document, isMap, isNode, isScalar, LineCounter, parseDocument, visit } from 'yaml';
import type { z } from 'zod';
import {
  type DiagnosisConfig,
  diagnosisConfigSchema,
  type DiagnosisSettings,
} from '@/lib/model/diagnosis/config';
import { describeMistake } from '@/lib/model/errors/mistakes';
import { Problem } from '@/lib/model/errors/problem';
import type { SourceOptions } from './settings';
import { readUserFile } from './user-file';

/** Where a mistake is: at an unknown key, at a wrong value, or at the nearest thing around a missing one. */
function offsetOf(document: Document, issue: z.core.$ZodIssue): number {
  for (let depth = issue.path.length; depth >= 0; depth--) {
    const node = document.getIn(issue.path.slice(0, depth), true);
    if (!isNode(node)) continue;
    const unknown = issue.code === 'unrecognized_keys' && isMap(node) ? node.items.map(({ key }) => key) : [];
    const key = unknown
      .filter(isScalar)
      .find(({ value }) => 'keys' in issue && issue.keys.includes(String(value)));
    return (key ?? node).range?.[0] ?? 0;
  }
  return 0;
}

/** YAML or JSON. Throws a `Problem` that gives each mistake as `file:line:column`. */
export function parseConfig(text: string, file: string): DiagnosisConfig {
  const lineCounter = new LineCounter();
  const document = parseDocument(text, { lineCounter, prettyErrors: false });
  const refusal = (mistakes: [offset: number, message: string][]): Problem => {
    const lines = mistakes.map(([offset, message]) => {
      const { line, col } = lineCounter.linePos(offset);
      return `  ${file}:${line}:${col}: ${message}`;
    });
    return new Problem(400, ['The --config file is not valid.', ...lines].join('\n'));
  };
  // Later syntax errors are mostly echoes of the first.
  const [broken] = document.errors;
  if (broken) throw refusal([[broken.pos[0], broken.message]]);
  visit(document, {
    Alias(_, alias) {
      if (alias.resolve(document)) return;
      throw refusal([[alias.range?.[0] ?? 0, 'A value that begins with * needs quotes.']]);
    },
  });
  const { success, data, error } = diagnosisConfigSchema.safeParse(document.toJS() ?? {});
  if (success) return data;
  throw refusal(error.issues.map((issue) => [offsetOf(document, issue), describeMistake(issue)]));
}

export function diagnosisSettingsOf({ stuckAfter, config: file }: SourceOptions): DiagnosisSettings {
  return {
    stuckAfter,
    config: file === undefined ? undefined : parseConfig(readUserFile(file, '--config'), file),
  };
}
