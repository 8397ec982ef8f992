import type { Ref } from '@/lib/model/objects/ref';

export type Manifest = Record<string, unknown>;

/** An object as it was just before Ownerscope let it go. */
export interface SavedManifest {
  object: Ref;
  /** The plural of its kind, which a reader's rights are checked against after its CRD has gone too. */
  resource: string;
  manifest: Manifest;
}

export interface ManifestKeeper {
  /** Resolves once it is durable, or rejects with a `Problem`. `batch` is that of the audit entries of the writes that follow. */
  keep(batch: string, saved: SavedManifest): Promise<void>;
}

/** The flags of the same names. */
export interface KeepingOptions {
  keepManifests: boolean;
  /** Milliseconds. */
  history: number;
}
