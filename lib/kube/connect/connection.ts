import { messageOf } from '@/lib/model/errors/problem';
import type { Connection } from '@/lib/model/source/connection';
import { NoAnswer, statusOf } from './errors';

const SIGN_IN =
  'Sign in to the cluster again, as you would for kubectl. New credentials are picked up without a restart.';

/** What a failure of discovery says about the whole connection, and what the operator can do about it. */
export function connectionAfter(error: unknown): Connection {
  const message = messageOf(error);
  const status = statusOf(error);
  if (status === 401) {
    return {
      state: 'unauthorized',
      message: 'The API server does not accept the credentials.',
      advice: SIGN_IN,
    };
  }
  if (status === 403) {
    const advice =
      'Check that the context has credentials, and that its user may read API discovery. As in kubectl, none are sent over http://.';
    return { state: 'unauthorized', message, advice };
  }
  if (status !== undefined) {
    const advice = 'It may be starting or overloaded, or the address may be wrong. Ownerscope keeps trying.';
    return { state: 'unreachable', message: `The API server answered ${status}: ${message}`, advice };
  }
  switch (error instanceof NoAnswer ? error.reason : undefined) {
    case 'config':
      return {
        state: 'misconfigured',
        message,
        advice: 'Correct the kubeconfig, or choose another --context.',
      };
    case 'credentials':
      return { state: 'unauthorized', message, advice: SIGN_IN };
    case 'tls':
      return {
        state: 'misconfigured',
        message,
        advice:
          "Check the kubeconfig's server address and certificates, or fetch the kubeconfig again. " +
          "If it names no certificate authority, add yours to the system's store or name it in SSL_CERT_FILE.",
      };
    default:
      return {
        state: 'unreachable',
        message,
        advice:
          'Check that the cluster is running, and any VPN or proxy on the way. Ownerscope keeps trying.',
      };
  }
}
