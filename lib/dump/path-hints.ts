import { fields, type Json, text } from '@/lib/kube/connect/json';
import { builtInKindNamed } from './built-in-kinds';

export interface Type {
  apiVersion: string;
  kind: string;
}

const UNTYPED = /^(PartialObjectMetadata)?(List)?$/;

/** Whether a file or its folder is the one to name a kind. In `pods/secrets.json` the file is named after a namespace. */
function indexOfKind(names: readonly string[]): number {
  const [ofFile, ofFolder] = names.slice(0, 2).map(builtInKindNamed);
  return ofFolder?.namespaced || (ofFolder && !ofFile) ? 1 : 0;
}

/** What a file's path says: `pods/default.json`, `default/pods.json` and `pods.json` all hold Pods. */
export class PathHints {
  readonly type?: Type;
  /** The names in the path, innermost first, without the one that names its kind. */
  readonly place: string[];
  private readonly names: string[];

  constructor(readonly path: string) {
    this.names = path
      .replace(/(\.(json|jsonl|ndjson|ya?ml|txt|gz))+$/i, '')
      .split('/')
      .reverse();
    const index = indexOfKind(this.names);
    this.type = builtInKindNamed(this.names[index] ?? '');
    this.place = this.type ? this.names.toSpliced(index, 1) : this.names;
  }

  /** As in `pod/shop/web.json`. An object's own name and namespace say nothing of its kind. */
  typeFor(object: Json): Type | undefined {
    const { name, namespace } = fields(object.metadata);
    const names = this.names.flatMap((part, index) =>
      part === namespace ? [] : index === 0 && part === name ? '' : part,
    );
    return builtInKindNamed(names[indexOfKind(names)] ?? '');
  }
}

function isMistyped({ apiVersion, kind }: Type): boolean {
  const known = builtInKindNamed(kind);
  return !/^[a-z][a-z\d-]*$/i.test(kind) || (known?.apiVersion === apiVersion && known.kind !== kind);
}

/** What an object says that it is, or else `fallback`. Nothing if no API server would have said so. */
export function typeOf(object: Json, fallback: () => Type | undefined): Type | undefined {
  const kind = text(object.kind) ?? '';
  const apiVersion = text(object.apiVersion);
  if (apiVersion && !UNTYPED.test(kind))
    return isMistyped({ apiVersion, kind }) ? undefined : { apiVersion, kind };
  const other = fallback();
  const known = UNTYPED.test(kind) || kind === other?.kind ? other : builtInKindNamed(kind);
  return known && { apiVersion: known.apiVersion, kind: known.kind };
}
