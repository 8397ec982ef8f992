import { randomInt } from 'node:crypto';
import { createServer } from 'node:net';

// Below the ephemeral range, so that no outgoing connection takes a port while its program starts or restarts.
const [LOWEST, LANES, LANE_WIDTH] = [10_000, 8, 2_750];
// A port is free until its program binds it, so each worker takes its ports from a lane of its own.
const FIRST = LOWEST + (Number(process.env.TEST_PARALLEL_INDEX ?? randomInt(LANES)) % LANES) * LANE_WIDTH;
const LAST = FIRST + LANE_WIDTH - 1;
let next = randomInt(FIRST, LAST);

export function isFree(port: number): Promise<boolean> {
  return new Promise((resolve) => {
    const server = createServer().once('error', () => resolve(false));
    server.listen(port, '127.0.0.1', () => server.close(() => resolve(true)));
  });
}

/** A loopback port that nothing listens on, and that this process has not handed out lately. */
export async function freePort(): Promise<number> {
  for (;;) {
    const port = (next = next < LAST ? next + 1 : FIRST);
    if (await isFree(port)) return port;
  }
}
