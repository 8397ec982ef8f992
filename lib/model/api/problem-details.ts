import { z } from 'zod';

/** The body of every error, as `application/problem+json` (RFC 9457). `detail` is meant for the user. */
export const problemDetailsSchema = z.object({
  type: z.string(),
  title: z.string(),
  status: z.number(),
  detail: z.string(),
});
export type ProblemDetails = z.infer<typeof problemDetailsSchema>;
