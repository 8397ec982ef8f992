import { createReadStream } from 'node:fs';
import { buffer } from 'node:stream/consumers';
import { parseAllDocuments } from 'yaml';
import { fields, isJson, text } from '@/lib/kube/connect/json';
import { decodeText } from '@/lib/model/encoding';
import { messageOf, Problem } from '@/lib/model/errors/problem';
import { groupKindOf } from '@/lib/model/objects/ref';

const MAX_BYTES = 32 * 2 ** 20;

/** An object as a manifest names it, which need not exist. */
export interface Named {
  groupKind: string;
  name: string;
  namespace?: string;
}

function namesIn(document: unknown, where: string): Named[] {
  if (document === null || document === undefined) return [];
  const { items } = fields(document);
  if (Array.isArray(items)) return items.flatMap((item) => namesIn(item, where));
  const { apiVersion, kind } = fields(document);
  const [name, namespace] = ['name', 'namespace'].map(
    (key) => text(fields(document, 'metadata')[key]) || undefined,
  );
  if (!isJson(document) || typeof apiVersion !== 'string' || typeof kind !== 'string' || name === undefined)
    throw new Problem(400, `${where} is not a Kubernetes object with an apiVersion, a kind and a name.`);
  return [{ groupKind: groupKindOf({ apiVersion, kind }), name, namespace }];
}

/** What `kubectl delete -f` would delete. `-` is standard input. Rejects with a `Problem`. */
export async function readNames(path: string): Promise<Named[]> {
  const label = path === '-' ? 'Standard input' : path;
  const stream =
    path === '-'
      ? createReadStream('', { fd: 0, end: MAX_BYTES })
      : createReadStream(path, { end: MAX_BYTES });
  const bytes = await buffer(stream).catch((cause: unknown) => {
    throw new Problem(400, `${label} cannot be read: ${messageOf(cause)}`, { cause });
  });
  if (bytes.length > MAX_BYTES) throw new Problem(400, `${label} is larger than ${MAX_BYTES / 2 ** 20} MiB.`);
  // Charts often repeat a key, and kubectl takes the last.
  const names = parseAllDocuments(decodeText(bytes, label).replace(/\r\n?/g, '\n'), {
    uniqueKeys: false,
    merge: true,
  }).flatMap((document, index) => {
    const [error] = document.errors;
    if (error)
      throw new Problem(400, `${label} is not valid YAML or JSON: ${error.message.split('\n', 1)[0] ?? ''}`);
    return namesIn(document.toJS(), `Document ${index + 1} of ${path === '-' ? 'standard input' : path}`);
  });
  // A command that failed further up a pipe must not pass for one that deletes nothing.
  if (names.length === 0) throw new Problem(400, `${label} names no object.`);
  return names;
}
