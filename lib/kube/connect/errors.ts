import { fields, text } from './json';

const MAX_MESSAGE_LENGTH = 1000;

/** No complete answer came. `config` and `credentials` mean that nothing could be sent. */
export class NoAnswer extends Error {
  constructor(
    message: string,
    readonly reason: 'config' | 'credentials' | 'tls' | 'network' | 'timeout' | 'aborted',
    /** If so, a write may have taken effect. */
    readonly mayHaveBeenSent: boolean,
  ) {
    super(message);
  }
}

/** The server's own words for a failed request. */
export function statusMessage({ status, body }: { status: number; body: unknown }): string {
  const message = text(fields(body).message) ?? (typeof body === 'string' ? body.trim() : '');
  // A proxy's error page says nothing that its status does not.
  return message && !message.startsWith('<') ? message.slice(0, MAX_MESSAGE_LENGTH) : `HTTP ${status}`;
}

/** The server answered a read with a failure, as an HTTP status or as a watch's ERROR event. */
export class Refusal extends Error {
  readonly status: number;
  /** Milliseconds. */
  readonly retryAfter?: number;

  constructor(answer: { status: number; body: unknown; retryAfter?: number }) {
    super(statusMessage(answer));
    this.status = answer.status;
    this.retryAfter = answer.retryAfter;
  }
}

export function statusOf(error: unknown): number | undefined {
  return error instanceof Refusal ? error.status : undefined;
}
