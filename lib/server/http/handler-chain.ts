import type { IncomingMessage, ServerResponse } from 'node:http';
import { RateLimit } from '@/lib/access/rate-limit';
import { checkHost, checkOrigin } from '@/lib/access/same-origin';
import { isLoopback } from '@/lib/kube/connect/addresses';
import { Problem } from '@/lib/model/errors/problem';
import type { Runtime } from '@/lib/server/runtime';
import { checkAuditToken, isAuditWebhook } from './audit-webhook';
import { Bearers, bearerTokenOf } from './bearer';
import { sendNotice } from './notice';
import { OPERATIONS } from './operations';
import { detailsOf, problemHeaders } from './problems';
import type { NextHandler } from './next-app';
import { setSecurityHeaders } from './security-headers';
import { SignIn } from './sign-in';
import { stampVisitor, type Visitor } from './visitor';

const DEFAULT_RATE = 100;

function isForPage({ url = '', headers }: IncomingMessage): boolean {
  return !url.startsWith('/api/') && (headers.accept ?? '').includes('text/html');
}

/** Next would answer with a page. PostgreSQL takes no NUL. */
function checkEncoding(pathname: string): void {
  try {
    if (!decodeURIComponent(pathname).includes('\0')) return;
  } catch {
    // Reported below.
  }
  throw new Problem(400, 'The path is not correctly percent-encoded.');
}

/** Next would take a POST to a page for a Server Action, of which there are none. */
function checkReadsOnly({ method = '' }: IncomingMessage, response: ServerResponse): void {
  if (method === 'GET' || method === 'HEAD') return;
  response.setHeader('allow', 'GET');
  throw new Problem(405, `This route takes GET, not ${method}.`);
}

/** Every request passes here before Next sees it: host, origin, sign-in and rate, in that order. */
export class HandlerChain {
  private readonly signIn: SignIn;
  private readonly bearers: Bearers;
  private readonly rateLimit: RateLimit;

  constructor(
    private readonly runtime: Runtime,
    private readonly next: Promise<NextHandler>,
  ) {
    const { settings, log } = runtime;
    const isPrivate = settings.auth === 'none' && isLoopback(settings.host);
    this.signIn = new SignIn(settings, log);
    this.bearers = new Bearers(runtime.clusters, (address) => this.count(address));
    this.rateLimit = new RateLimit(settings.rateLimit ?? (isPrivate ? 0 : DEFAULT_RATE));
  }

  async handle(request: IncomingMessage, response: ServerResponse): Promise<void> {
    this.logWhenDone(request, response);
    try {
      setSecurityHeaders(request, response);
      await this.dispatch(request, response);
    } catch (error) {
      this.refuse(request, response, error);
    }
  }

  private async dispatch(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const { settings } = this.runtime;
    const url = request.url?.startsWith('/') ? URL.parse(`http://localhost${request.url}`) : null;
    if (!url) throw new Problem(400, 'The request’s path must begin with a slash.');

    if (request.method === 'POST' && isAuditWebhook(url)) {
      // It calls under a name that this server cannot know, and in bursts.
      checkAuditToken(request.headers.authorization, settings);
      checkEncoding(url.pathname);
      stampVisitor(request, { caller: { admin: false }, client: 'audit webhook' });
      return (await this.next)(request, response);
    }
    const operation = OPERATIONS.get(url.pathname);
    // A server with sign-in is probed and scraped under names that it cannot know.
    if (!operation || settings.auth === 'none') checkHost(request, settings);
    checkOrigin(request, settings);
    if (operation) return operation(this.runtime, response);

    if (url.pathname.startsWith('/auth/')) {
      this.count(request.socket.remoteAddress ?? '');
      return this.signIn.serve(request, response, url);
    }
    const visitor = (await this.signIn.visitorOf(request)) ?? (await this.scriptOf(request, response, url));
    if (!visitor) {
      if (!isForPage(request)) throw new Problem(401, 'You are not signed in, or your sign-in has ended.');
      this.signIn.sendToSignIn(response, url);
      return;
    }
    this.count(visitor.client);

    checkEncoding(url.pathname);
    if (!url.pathname.startsWith('/api/')) checkReadsOnly(request, response);
    stampVisitor(request, visitor);
    const next = await this.next;
    await next(request, response);
  }

  /** After the cookie, since a gateway in front may add a token of its own to what a browser sends. */
  private async scriptOf(
    request: IncomingMessage,
    response: ServerResponse,
    url: URL,
  ): Promise<Visitor | undefined> {
    const token = bearerTokenOf(request);
    if (token === undefined || !url.pathname.startsWith('/api/')) return undefined;
    checkEncoding(url.pathname);
    // By then the clusters have been added.
    await this.next;
    return this.bearers.admit(token, url, response);
  }

  private count(client: string): void {
    if (this.rateLimit.admits(client)) return;
    throw new Problem(429, `Too many requests: the limit is ${this.rateLimit.perSecond} a second.`);
  }

  private refuse(request: IncomingMessage, response: ServerResponse, error: unknown): void {
    const { log, settings } = this.runtime;
    const details = detailsOf(error, log);
    if (response.headersSent) {
      response.destroy();
      return;
    }
    if (details.status === 401 && settings.auth === 'oidc') response.setHeader('www-authenticate', 'Bearer');
    if (isForPage(request)) sendNotice(response, { ...details, offersSignIn: settings.auth === 'oidc' });
    else response.writeHead(details.status, problemHeaders(details)).end(JSON.stringify(details));
  }

  /** Without the query, which on the way back from the provider holds a code. */
  private logWhenDone({ method, url = '' }: IncomingMessage, response: ServerResponse): void {
    const { log } = this.runtime;
    if (!log.isLevelEnabled('debug')) return;
    const began = performance.now();
    response.once('close', () => {
      const [path = ''] = url.split('?');
      const { statusCode: status } = response;
      const ms = Math.round(performance.now() - began);
      log.debug({ method, path, status, ms }, `${method ?? ''} ${path} ${status}`);
    });
  }
}
