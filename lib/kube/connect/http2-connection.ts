import { once } from 'node:events';
import {
  type ClientHttp2Session,
  type ClientHttp2Stream,
  connect,
  constants,
  type IncomingHttpHeaders,
  type IncomingHttpStatusHeader,
} from 'node:http2';
import type { TLSSocket } from 'node:tls';
import { urlToHttpOptions } from 'node:url';
import { NoAnswer } from './errors';
import { type Answer, type Exchange, noAnswer, pathOn } from './transport';

/** Go's. With Node's 64 kB, all watches together would get that much for each round trip. */
const STREAM_WINDOW = 4 << 20;
const CONNECTION_WINDOW = 1 << 30;
/** Silence is counted in beats and not by the clock, so that a stall of our own is not held against the server. */
const BEAT = 2_000;
/** A ping goes out after the first of these, so it has 6 s for its answer. */
const QUIET_BEATS = 4;
/** With these the server says that it has not acted on the request. */
const TURNED_AWAY = [constants.NGHTTP2_REFUSED_STREAM, constants.NGHTTP2_HTTP_1_1_REQUIRED];

/** One HTTP/2 connection. It is pinged while it is quiet, and closes once it has frozen or is no longer used. */
export class Http2Connection {
  /** It keeps the streams that it has, and takes no more. */
  isRetired = false;
  private readonly session: ClientHttp2Session;
  private readonly streams = new Set<ClientHttp2Stream>();
  private bytesRead = 0;
  private quietBeats = 0;
  private wasUsed = true;

  constructor(
    private readonly server: URL,
    private readonly socket: TLSSocket,
    private readonly onFrozen: () => void,
  ) {
    const settings = { enablePush: false, initialWindowSize: STREAM_WINDOW };
    this.session = connect(server.origin, { createConnection: () => socket, settings });
    const heart = setInterval(() => this.beat(), BEAT).unref();
    // Each stream hears of an error too.
    this.session.on('error', () => undefined).on('close', () => clearInterval(heart));
    this.session.unref();
  }

  get isClosed(): boolean {
    return this.session.destroyed;
  }

  /** Node would hold a stream past the server's limit back, without a word. After a GOAWAY it is `closed`. */
  get hasRoom(): boolean {
    if (this.isRetired || this.isClosed || this.session.closed) return false;
    return this.streams.size < (this.session.remoteSettings.maxConcurrentStreams ?? Infinity);
  }

  /** Resolves when the server has named its limit. */
  async greeted(signal: AbortSignal): Promise<void> {
    await once(this.session, 'remoteSettings', { signal });
    this.session.setLocalWindowSize(CONNECTION_WINDOW);
  }

  /** Resolves when the answer begins, or to nothing if the request is turned away. Only the signal limits the wait. */
  get({ path, headers, signal }: Exchange): Promise<Answer | undefined> {
    return new Promise<Answer | undefined>((resolve, reject) => {
      const target = { ':path': pathOn(this.server, path), ':authority': this.server.host };
      // As Node does by itself over HTTP/1.1.
      const { auth } = urlToHttpOptions(this.server);
      const basic = auth && { authorization: `Basic ${Buffer.from(auth).toString('base64')}` };
      const stream = this.session.request({ ...basic, ...headers, ...target }, { signal });
      this.streams.add(stream);
      this.wasUsed = true;
      stream.on('response', (answered: IncomingHttpHeaders & IncomingHttpStatusHeader) => {
        resolve(Object.assign(stream, { statusCode: answered[':status'], headers: answered }));
      });
      stream.on('error', () => undefined);
      stream.on('close', () => {
        this.streams.delete(stream);
        if (TURNED_AWAY.includes(stream.rstCode)) resolve(undefined);
        else reject(stream.errored ?? new Error('it was cut'));
      });
    }).catch((error: unknown) => {
      throw noAnswer(error, this.server, true);
    });
  }

  close(cause?: NoAnswer): void {
    this.session.destroy(cause);
    // The session would wait for its last frames to be taken, which a frozen peer never does.
    this.socket.destroy();
  }

  private beat(): void {
    if (this.isClosed) return;
    this.quietBeats = this.socket.bytesRead === this.bytesRead ? this.quietBeats + 1 : 0;
    this.bytesRead = this.socket.bytesRead;
    if (!this.wasUsed) this.close();
    else if (this.quietBeats === QUIET_BEATS) {
      this.close(new NoAnswer(`${this.server.host} did not answer a ping.`, 'timeout', true));
      this.onFrozen();
    } else if (this.quietBeats === 1) this.ping();
    this.wasUsed = this.streams.size > 0;
  }

  /** Node sends no PING after a GOAWAY, though the open watches go on. Empty settings are acknowledged just as well. */
  private ping(): void {
    if (this.session.closed) this.session.settings({});
    else this.session.ping(() => undefined);
  }
}
