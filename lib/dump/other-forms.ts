/** By the first bytes, read as Latin-1. */
const BINARY_FORMS: [magic: string, name: string][] = [
  ['BZh', 'a bzip2 archive, which must be unpacked first'],
  ['\xfd7zXZ', 'an xz archive, which must be unpacked first'],
  ['\x28\xb5\x2f\xfd', 'a Zstandard archive, which must be unpacked first'],
  ['7z\xbc\xaf', 'a 7-Zip archive, which must be unpacked first'],
  ['Rar!', 'a RAR archive, which must be unpacked first'],
  ['k8s\0', 'Kubernetes’ protobuf encoding'],
  ['\xd9\xd9\xf7', 'Kubernetes’ CBOR encoding'],
  ['\x89PNG', 'an image'],
  ['\xff\xd8\xff', 'an image'],
  ['%PDF', 'a PDF document'],
  ['{\\rtf', 'rich text, which must be saved as plain text'],
];
/** bbolt's magic number, which follows the header of its first page. */
const ETCD = { at: 16, magic: '\xed\xda\x0c\xed' };

const TEXT_FORMS: [sign: RegExp, name: string][] = [
  [/^Name: +\S.*\n(?:.*\n){0,8}(?:Labels|Namespace|Annotations):/m, 'the output of `kubectl describe`'],
  [
    /^[A-Z][A-Z-]*(?: SEEN)?(?: {3,}|\t)[A-Z]+\b|^NAME$|^[a-z\d]\S* {3}.* \d+[smhdy](?:\d+[smhd])?$/m,
    'a table, as kubectl prints without `-o yaml`',
  ],
  [
    /^(?:[a-z][a-z\d.]*\/[\w.:-]+\n){1,20}(?![^])|^(?:[a-z][a-z\d.]*\/[\w.:-]+\n){3}/m,
    'names, as `-o name` prints them',
  ],
  [/^kind: Config$/m, 'a kubeconfig, which goes with --kubeconfig'],
  [/"apiVersion": ?"audit\.k8s\.io\//, 'an audit log'],
  [/^\s*<(?:!doctype|html)/i, 'a web page'],
  [/\bmap\[apiVersion:/, 'Go’s notation, as a template prints it'],
  [/\{\{[- ]*(?:\.|if |include |range )/, 'a template'],
  [
    /^(?:Error from server|error: |Unable to connect|The connection to the server)/m,
    'an error that kubectl printed',
  ],
  [/^No resources found/m, 'kubectl’s “No resources found”'],
];
/** kubectl goes on to the next kind after one of these. What is not found, or cannot be listed, has no objects. */
export const REFUSAL = /^Error from server(?! \((?:NotFound|MethodNotAllowed)\))/m;
const LOOKED_AT = 16_384;

export function binaryFormOf(head: string): string | undefined {
  if (head.startsWith(ETCD.magic, ETCD.at)) return 'an etcd snapshot';
  return BINARY_FORMS.find(([magic]) => head.startsWith(magic))?.[1];
}

/** What a text is, if it is something that people save in place of objects. */
export function textFormOf(text: string): string | undefined {
  const head = text.slice(0, LOOKED_AT);
  return TEXT_FORMS.find(([sign]) => sign.test(head))?.[1];
}
