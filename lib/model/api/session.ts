import { z } from 'zod';
import { reveals } from '@/lib/model/access/reveals';
import { endpoint } from './endpoint';

/** Pages, not JSON: follow the first as a link, and post a form to the second. */
export const SIGN_IN_PATH = '/auth/sign-in';
export const SIGN_OUT_PATH = '/auth/sign-out';

/** Names the cluster that is to review a bearer token. */
export const CLUSTER_HEADER = 'Ownerscope-Cluster';

export const sessionEndpoint = endpoint({
  method: 'GET',
  path: '/api/v1/session',
  summary: 'Say who is asking, and how this server is set up',
  response: z.object({
    version: reveals('nothing'),
    auth: z.enum(['none', 'proxy', 'oidc']),
    /** Absent without sign-in. */
    user: reveals('nothing').optional(),
    groups: z.array(reveals('nothing')),
    /** With a bearer token: the one cluster on which it counts. */
    cluster: reveals('nothing').optional(),
    /** In an admin group, as everyone is without sign-in. */
    admin: z.boolean(),
    readOnly: z.boolean(),
    /** The base of shared links, without a closing slash. */
    baseUrl: reveals('nothing'),
    /** Such links work on this machine only. */
    loopback: z.boolean(),
  }),
});
