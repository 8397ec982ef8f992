import { createServer, type Server } from 'node:http';
import { within } from '@/lib/async/waiting';
import { missingPrefix, prefixAdvice } from '@/lib/model/access/issuer-prefix';
import { HandlerChain } from '@/lib/server/http/handler-chain';
import { listen } from './http/listen';
import { checkBuilt, loadNext, type NextHandler } from './http/next-app';
import { consoleOf } from './log';
import { Runtime } from './runtime';
import type { Settings } from './settings';
import { shareRuntime } from './shared-runtime';
import { addSources } from './sources';

/** How long requests in flight get after a signal. A write that is cut off stays in the audit log without an outcome. */
const GRACE = 5000;
/** Longer than a load balancer's idle time, so that it never reuses a connection that we are closing. */
const KEEP_ALIVE = 75_000;
/** Room for a session cookie with many groups. */
const MAX_HEADER_BYTES = 64 * 1024;

async function shutDown(server: Server, runtime: Runtime): Promise<never> {
  const drained = new Promise((resolve) => server.close(resolve));
  runtime.streams.closeAll();
  // A connection that is kept alive falls idle only once its answer has ended.
  setInterval(() => server.closeIdleConnections(), 20);
  await within(GRACE, drained);
  await within(GRACE, runtime.stop());
  process.exit(0);
}

function stopOnSignals(server: Server, runtime: Runtime): void {
  let stopping: Promise<never> | undefined;
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) {
    // Ctrl-C arrives twice: from the terminal, and from the launcher.
    process.on(signal, () => {
      if (!stopping) runtime.log.info({ signal }, 'Stopping');
      stopping ??= shutDown(server, runtime);
    });
  }
}

/** Resolves once it is serving. It then runs until a signal ends the process. */
export async function serve(settings: Settings): Promise<void> {
  checkBuilt();
  const runtime = new Runtime(settings);
  await runtime.storage.open();
  shareRuntime(runtime);
  // The probes and the watches do not wait for Next. Every other request does, and so finds the sources added.
  const next = Promise.withResolvers<NextHandler>();
  const chain = new HandlerChain(runtime, next.promise);
  const server = createServer(
    { keepAliveTimeout: KEEP_ALIVE, maxHeaderSize: MAX_HEADER_BYTES },
    (request, response) => void chain.handle(request, response),
  );
  const url = await listen(server, settings.host, settings.port);
  stopOnSignals(server, runtime);
  await addSources(runtime);
  runtime.announce(url);
  runtime.log.info({ url }, `Ownerscope is listening on ${url}`);
  runtime.log.info(`Incidents, history and the audit log are kept in ${runtime.storage.place}`);
  if (settings.insecureNoAuth && settings.auth === 'none') {
    runtime.log.warn('Nobody signs in: whoever can reach this server acts with its cluster credentials.');
  }
  const prefix = missingPrefix(settings);
  if (prefix)
    runtime.log.warn(`Users are named by the claim “${settings.oidcUsernameClaim}”. ${prefixAdvice(prefix)}`);
  // Next prints through the console, and every line of the log must be in the log's format.
  if (process.env.NODE_ENV === 'production') globalThis.console = consoleOf(runtime.log);
  next.resolve(await loadNext(settings.port));
}
