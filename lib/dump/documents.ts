import { Problem } from '@/lib/model/errors/problem';
import { decode } from './decode';
import type { DumpFile } from './files';
import { jsonDocuments } from './json-documents';
import { type Limits, tooLarge } from './limits';
import { SyntaxFault } from './syntax-fault';
import { yamlDocuments } from './yaml-documents';

/** What kubectl, its shell or a chat adds around the data, each as a line of its own. */
const NOISE = new RegExp(
  `^(?:${[
    /[Ww]arning:|WARNING|[Ee]rror:|Error from server|No resources found/,
    /[IWE]\d{4} \d\d:/,
    /Flag --|Unable to connect|Cluster info dumped/,
    /\$ |PS [^\n>]{0,300}>|kubectl |```/,
  ]
    .map(({ source }) => source)
    .join('|')}).*`,
  'gm',
);
/** `kubectl cluster-info dump` prints each container's log between its lists. */
const LOG_MARK = /^==== (START|END) logs for .*/gm;
/** A support bundle puts this in place of what it redacts, where YAML would take it for an alias. */
const REDACTION = '***HIDDEN***';
const JSON_START = /^[ \t]*(?:\{|\[(?=\s*[{[\]]))/m;
const YAML_START = /^(?:---|[ \t]*(?:- +)?["']?[a-z]\w*["']?:(?:\s|$))/m;
const LOOKS_SAVED =
  /\b(?:apiVersion|resourceVersion|creationTimestamp|ownerReferences)["']?:|"items": ?\[|"ownerscope-dump"/;
const HAS_UID = /\buid["']?:/;
const TEMPLATE = /\{\{/;

/** The line numbers stay as they were. */
function withoutNoise(text: string): string {
  let kept = '';
  let from = 0;
  for (const { 0: line, 1: mark, index } of text.matchAll(LOG_MARK)) {
    const before = text.slice(from, index);
    kept += mark === 'START' ? before : before.replace(/[^\n]+/g, '');
    from = index + line.length;
  }
  return (kept + text.slice(from)).replace(NOISE, '').replaceAll(REDACTION, 'HIDDEN');
}

/** Settings and chart templates lie beside dumps, and are not the reader's to judge. */
function isUnrelated(text: string): boolean {
  return !LOOKS_SAVED.test(text) || (TEMPLATE.test(text) && !HAS_UID.test(text));
}

function parse(text: string, path: string, { nesting, yamlBytes }: Limits): unknown[] {
  const json = text.search(JSON_START);
  const yaml = (json < 0 ? text : text.slice(0, json)).search(YAML_START);
  if (yaml < 0) return json < 0 ? [] : [...jsonDocuments(text, json, nesting)];
  if (text.length > yamlBytes) throw tooLarge(`The YAML in ${path}`, yamlBytes);
  return [...yamlDocuments(text, yaml, nesting)];
}

/** The JSON or YAML documents in a file. A broken one is an error, unless it has nothing to do with Kubernetes. */
export function documentsIn(file: DumpFile, limits: Limits): unknown[] {
  const text = withoutNoise(decode(file.bytes));
  if (!file.isNamed && isUnrelated(text)) return [];
  try {
    return parse(text, file.path, limits).filter((document) => document !== null && document !== undefined);
  } catch (error) {
    if (!(error instanceof SyntaxFault)) throw error;
    throw new Problem(422, `${file.path}, line ${error.lineIn(text)}: ${error.message}.`);
  }
}
