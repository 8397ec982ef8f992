import { groupOf } from './ref';

/** The name of the APIService that registers a version: `v1.apps`, or `v1.` for the core group. */
export function apiServiceNameOf(apiVersion: string): string {
  return `${apiVersion.slice(apiVersion.indexOf('/') + 1)}.${groupOf(apiVersion)}`;
}

/**
 * An aggregated server brings its own storage, which may ignore `dryRun` and really write. `isAggregated` is what the
 * version's APIService says. Where that is unseen, only the groups without a domain are sure to be Kubernetes' own.
 */
export function honoursDryRun(apiVersion: string, isAggregated: boolean | undefined): boolean {
  return !(isAggregated ?? groupOf(apiVersion).includes('.'));
}
