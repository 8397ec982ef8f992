import { z } from 'zod';
import { reveals } from '@/lib/model/access/reveals';

const coverageStateSchema = z.enum(['syncing', 'live', 'stale', 'forbidden', 'failed']);
export type CoverageState = z.infer<typeof coverageStateSchema>;

/** How well one kind is seen: in one namespace or, without `namespace`, across the cluster. */
export const kindCoverageSchema = z.object({
  groupKind: reveals('nothing'),
  namespace: reveals('filtered').optional(),
  state: coverageStateSchema,
  message: reveals('filtered').optional(),
});
export type KindCoverage = z.infer<typeof kindCoverageSchema>;

/** `--exclude-kind` makes a gap like any other: what is not watched must not be taken for absent. */
export const LEFT_OUT = { state: 'forbidden', message: 'Ownerscope is set to leave this kind out.' } as const;

export const coverageSchema = z.object({
  kinds: z.number(),
  live: z.number(),
  syncing: z.number(),
  /** What is stale, forbidden or failed. A broken API group is listed under its group and version. */
  gaps: z.array(kindCoverageSchema),
  /** The namespaces that watching is limited to; absent if it is not. */
  namespaces: z.array(reveals('filtered')).optional(),
});
export type Coverage = z.infer<typeof coverageSchema>;
