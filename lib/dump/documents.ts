import { stripVTControlCharacters } from 'node:util';
import { decodeText } from '@/lib/model/encoding';
import { Problem } from '@/lib/model/errors/problem';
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
const LOG_START = '==== START logs for ';
const LOG_END = '==== END logs for ';
const LOG = new RegExp(`${LOG_START}[^]*?${LOG_END}.*|${LOG_END}.*`, 'g');
const [NEWLINE, SPACE] = [0x0a, 0x20];
/** A support bundle puts this in place of what it redacts, where YAML would take it for an alias. */
const REDACTION = '***HIDDEN***';
const JSON_START = /^[ \t]*(?:\{|\[(?=\s*[{[\]]))/m;
const YAML_START = /^(?:---|[ \t]*(?:- +)?["']?[a-z]\w*["']?:(?:\s|$))/m;
const LOOKS_SAVED =
  /\b(?:apiVersion|resourceVersion|creationTimestamp|ownerReferences)["']?:|"items": ?\[|"ownerscope-dump"/;
const HAS_UID = /\buid["']?:/;
const TEMPLATE = /\{\{/;

/** A log may hold any bytes, so it is blanked before the file is decoded. The line numbers stay as they were. */
function blankLogs(bytes: Buffer): void {
  for (let at = bytes.indexOf(LOG_START); at >= 0; at = bytes.indexOf(LOG_START, at)) {
    const end = bytes.indexOf(LOG_END, at);
    if (end < 0) return;
    for (; at < end; at++) if (bytes[at] !== NEWLINE) bytes[at] = SPACE;
  }
}

/** Without colours, carriage returns, or the marks that joining files leaves. The line numbers stay as they were. */
function textOf({ bytes, path }: DumpFile): string {
  blankLogs(bytes);
  return stripVTControlCharacters(decodeText(bytes, path, 422))
    .replace(/\r{1,2}\n|\r/g, '\n')
    .replaceAll('\ufeff', '')
    .replace(LOG, (log) => log.replace(/[^\n]+/g, ''))
    .replace(NOISE, '')
    .replaceAll(REDACTION, 'HIDDEN');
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
  const text = textOf(file);
  if (!file.isNamed && isUnrelated(text)) return [];
  try {
    return parse(text, file.path, limits).filter((document) => document !== null && document !== undefined);
  } catch (error) {
    if (!(error instanceof SyntaxFault)) throw error;
    throw new Problem(422, `${file.path}, line ${error.lineIn(text)}: ${error.message}.`);
  }
}
