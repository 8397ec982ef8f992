// Preloaded into the server under test, to answer on loopback what only that process can know of itself.
import { createServer } from 'node:http';

const TICK = 10;
// A report would look up the name of each peer.
Object.assign(process.report, { excludeNetwork: true });

export interface Readings {
  /** Collects garbage first. Bytes. */
  memory: { heap: number; rss: number; peakRss: number };
  /** Milliseconds since the start, on all threads. */
  cpu: number;
  /** The longest time that the event loop was away since this was last read, and the most of it that was its own work. */
  stall: { wall: number; cpu: number };
  /** The port at the other end of each open TCP connection. */
  peers: number[];
  /** Stops looking for stalls, which takes CPU of its own. */
  rest: null;
}

let stall = { wall: 0, cpu: 0 };
let ticker: NodeJS.Timeout | undefined;

function clocks() {
  const { user, system } = process.threadCpuUsage();
  return { wall: performance.now(), cpu: (user + system) / 1000 };
}

function lookForStalls(): void {
  let last = clocks();
  ticker ??= setInterval(() => {
    const now = clocks();
    stall = {
      wall: Math.max(stall.wall, now.wall - last.wall - TICK),
      cpu: Math.max(stall.cpu, now.cpu - last.cpu),
    };
    last = now;
  }, TICK).unref();
}

const READERS: { [Name in keyof Readings]: () => Readings[Name] } = {
  memory() {
    gc!();
    const { heapUsed, rss } = process.memoryUsage();
    return { heap: heapUsed, rss, peakRss: process.resourceUsage().maxRSS * 1024 };
  },
  cpu() {
    const { user, system } = process.cpuUsage();
    return (user + system) / 1000;
  },
  stall() {
    const longest = stall;
    READERS.rest();
    stall = { wall: 0, cpu: 0 };
    lookForStalls();
    return longest;
  },
  peers() {
    const { libuv } = process.report.getReport() as { libuv: { remoteEndpoint?: { port: number } }[] };
    return libuv.flatMap(({ remoteEndpoint }) => remoteEndpoint?.port ?? []);
  },
  rest() {
    clearInterval(ticker);
    ticker = undefined;
    return null;
  },
};

createServer(({ url = '' }, response) =>
  response.end(JSON.stringify(READERS[url.slice(1) as keyof Readings]())),
)
  .listen(Number(process.env.SENSOR_PORT), '127.0.0.1')
  .unref();
