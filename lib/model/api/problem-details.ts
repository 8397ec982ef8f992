import { z } from 'zod';

/** The body of every error, as `application/problem+json` (RFC 9457). `detail` is meant for the user. */
export const problemDetailsSchema = z.object({
  type: z.string(),
  title: z.string(),
  status: z.number(),
  detail: z.string(),
  /** On a 404 for an object: it was seen to be deleted. Without it, it may only be out of sight. */
  deleted: z.literal(true).optional(),
});
export type ProblemDetails = z.infer<typeof problemDetailsSchema>;
