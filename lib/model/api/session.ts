import { z } from 'zod';
import { endpoint } from './endpoint';

/** Pages, not JSON: follow the first as a link, and post a form to the second. */
export const SIGN_IN_PATH = '/auth/sign-in';
export const SIGN_OUT_PATH = '/auth/sign-out';

export const sessionEndpoint = endpoint({
  method: 'GET',
  path: '/api/v1/session',
  summary: 'Say who is asking, and how this server is set up',
  response: z.object({
    version: z.string(),
    auth: z.enum(['none', 'proxy', 'oidc']),
    /** Absent without sign-in. */
    user: z.string().optional(),
    groups: z.array(z.string()),
    /** In an admin group, as everyone is without sign-in. */
    admin: z.boolean(),
    readOnly: z.boolean(),
    /** The base of shared links, without a closing slash. */
    baseUrl: z.string(),
    /** Such links work on this machine only. */
    loopback: z.boolean(),
  }),
});
