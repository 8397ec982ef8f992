import http, { type Agent, type IncomingMessage, type OutgoingHttpHeaders } from 'node:http';
import https from 'node:https';
import type { Readable } from 'node:stream';
import { TLSSocket } from 'node:tls';
import { urlToHttpOptions } from 'node:url';
import { promisify } from 'node:util';
import { gunzip } from 'node:zlib';
import { messageOf } from '@/lib/model/errors/problem';
import { NoAnswer } from './errors';

/** Below the idle limit of cloud load balancers, and soon enough to find a peer that vanished. */
const TCP_KEEP_ALIVE = 15_000;
const TLS_FAILURE = /CERT|SELF_SIGNED|UNABLE_TO_(VERIFY|GET)|^ERR_(SSL|TLS|OSSL)|EPROTO/;
const UNZIP_CHUNK = 1 << 20;

export interface Exchange {
  method: string;
  /** With its query. */
  path: string;
  headers: OutgoingHttpHeaders;
  body?: string;
  signal?: AbortSignal;
  /** The longest wait for the answer to begin, in milliseconds. */
  timeout: number;
}

/** An answer that has begun, in either version of HTTP. */
export interface Answer extends Readable, Pick<IncomingMessage, 'statusCode' | 'headers'> {
  /** An HTTP/2 stream that is cut may end without an error, and only this is then not 0. */
  rstCode?: number;
}

/** The server's address may have a path of its own. */
export function pathOn(server: URL, path: string): string {
  return server.pathname.replace(/\/$/, '') + path;
}

/** Whatever silenced one connection has probably silenced the idle ones too. */
export function dropIdleSockets(agent: Agent): void {
  for (const socket of Object.values(agent.freeSockets).flat()) socket?.destroy();
}

export function noAnswer(error: unknown, server: URL, mayHaveBeenSent: boolean): NoAnswer {
  if (error instanceof NoAnswer) return error;
  const { code = '', name } = error as NodeJS.ErrnoException;
  if (name === 'AbortError') return new NoAnswer('The request was cancelled.', 'aborted', mayHaveBeenSent);
  const message = `The connection to ${server.host} failed: ${messageOf(error).trim() || code}.`;
  return new NoAnswer(message, TLS_FAILURE.test(code) ? 'tls' : 'network', mayHaveBeenSent);
}

/** Resolves when the answer begins. The signal ends the request at any time, also while its body is read. */
export function send(config: { server: URL; agent: Agent }, exchange: Exchange): Promise<IncomingMessage> {
  const { server, agent } = config;
  const { method, headers, body, signal, timeout } = exchange;
  let isConnected = false;
  return new Promise<IncomingMessage>((resolve, reject) => {
    const path = pathOn(server, exchange.path);
    const options = { ...urlToHttpOptions(server), path, method, headers, agent, signal };
    const request = (server.protocol === 'https:' ? https : http).request(options);
    const deadline = setTimeout(() => {
      dropIdleSockets(agent);
      const error = new NoAnswer(
        `${server.host} did not answer in ${timeout / 1000} s.`,
        'timeout',
        isConnected,
      );
      // A request that still waits for a proxy's tunnel has no socket, and would not report its own end.
      reject(error);
      request.destroy(error);
    }, timeout).unref();
    let isAnswered = false;
    request.on('socket', (socket) => {
      socket.setKeepAlive(true, TCP_KEEP_ALIVE);
      const isSecure = socket instanceof TLSSocket;
      if (request.reusedSocket || (!isSecure && !socket.connecting)) isConnected = true;
      else socket.once(isSecure ? 'secureConnect' : 'connect', () => (isConnected = true));
    });
    // The agent would pass the proxy's refusal off as the server's answer.
    request.on('proxyConnect', ({ statusCode = 200 }: { statusCode?: number }) => {
      if (statusCode === 200) return;
      const error = new NoAnswer(
        `The proxy refused a tunnel to ${server.host}: HTTP ${statusCode}.`,
        'network',
        false,
      );
      reject(error);
      request.destroy(error);
    });
    request.on('response', (response) => {
      isAnswered = true;
      clearTimeout(deadline);
      resolve(response);
    });
    request.on('error', (error: NodeJS.ErrnoException) => {
      clearTimeout(deadline);
      // The server may close an idle connection just as it is reused. Only a read is safe to send again.
      const lostRace = !isAnswered && request.reusedSocket && error.code === 'ECONNRESET';
      if (lostRace && method === 'GET') resolve(send(config, exchange));
      else reject(error);
    });
    // With a string, Node would write the headers in its encoding too.
    request.end(body && Buffer.from(body));
  }).catch((error: unknown) => {
    throw noAnswer(error, server, isConnected);
  });
}

/** The whole body, unzipped off the main thread. `timeout` is the longest silence, in milliseconds. */
export async function readBody(response: Answer, server: URL, timeout: number): Promise<Buffer> {
  const silence = setTimeout(() => {
    response.destroy(new NoAnswer(`${server.host} fell silent in the middle of an answer.`, 'timeout', true));
  }, timeout).unref();
  try {
    const chunks: Buffer[] = [];
    for await (const chunk of response) {
      chunks.push(chunk as Buffer);
      silence.refresh();
    }
    const body = Buffer.concat(chunks);
    const isZipped = response.headers['content-encoding'] === 'gzip';
    return isZipped ? await promisify(gunzip)(body, { chunkSize: UNZIP_CHUNK }) : body;
  } catch (error) {
    throw noAnswer(error, server, true);
  } finally {
    clearTimeout(silence);
  }
}
