import { z } from 'zod';

/** An object as another's spec names it: with no UID, and often without its kind or namespace. */
export const linkSchema = z.object({
  /** The id of a relation in `USES` or `POD_USES`, or `manages`. */
  relation: z.string(),
  groupKind: z.string().optional(),
  namespace: z.string().optional(),
  name: z.string(),
});
export type Link = z.infer<typeof linkSchema>;

/** What the spec of a few kinds says about other objects. It is stored in dumps. */
export const linksSchema = z.object({
  named: z.array(linkSchema),
  /** The CSI driver of a snapshot's content. */
  driver: z.string().optional(),
  /** For a deployer: its deletion leaves what it manages here alone. */
  keepsManaged: z.boolean().optional(),
});
export type Links = z.infer<typeof linksSchema>;

export const MANAGES_LINK = 'manages';
