import { readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { chromium, type Page } from '@playwright/test';
import { transformSync } from 'esbuild';
import type { ControlPlane } from '../cluster/control-plane';
import { CHROMIUM_FLAGS, findChromium } from '../support/chromium';
import { freePort } from '../support/ports';
import { Server } from '../support/product';
import type { Readings } from './sensor';

const READY_DEADLINE = 300_000;
// Compiled here, since Node's own type stripping would add its memory to the server's.
const { code } = transformSync(readFileSync(new URL('sensor.ts', import.meta.url)), { loader: 'ts' });
const SENSOR = `data:text/javascript;base64,${Buffer.from(code).toString('base64')}`;

export async function untilReady(url: string, program: { logs(): string }): Promise<void> {
  const deadline = performance.now() + READY_DEADLINE;
  while (!(await fetch(`${url}/readyz`).catch(() => undefined))?.ok) {
    if (performance.now() > deadline) throw new Error(`It never became ready:\n${program.logs()}`);
    await sleep(50);
  }
}

/** The built product, as a user would run it but for the sensor inside it. */
export class MeasuredServer {
  /** From process start to `/readyz`, in milliseconds. */
  startUp = 0;
  /** The longest stall between listening and being ready. */
  syncStall = { wall: 0, cpu: 0 };
  readonly api: string;

  private constructor(
    readonly server: Server,
    private readonly sensorPort: number,
    context: string,
  ) {
    this.api = `${server.url}/api/v1/clusters/${context}`;
  }

  static async start(cluster: ControlPlane, flags: string[] = []): Promise<MeasuredServer> {
    const sensorPort = await freePort();
    const NODE_OPTIONS = `--expose-gc --import ${SENSOR} ${process.env.BENCH_NODE_OPTIONS ?? ''}`;
    const env = { NODE_OPTIONS, SENSOR_PORT: String(sensorPort) };
    const began = performance.now();
    const server = await Server.start(['--kubeconfig', cluster.kubeconfig, ...flags], {
      env,
      waitFor: '/healthz',
    });
    const measured = new MeasuredServer(server, sensorPort, cluster.context);
    await measured.read('stall');
    await untilReady(server.url, server);
    measured.startUp = performance.now() - began;
    measured.syncStall = await measured.read('stall');
    return measured;
  }

  async read<Name extends keyof Readings>(name: Name): Promise<Readings[Name]> {
    return (await fetch(`http://127.0.0.1:${this.sensorPort}/${name}`)).json();
  }

  /** A route of the cluster. With a body it is a POST. */
  async ask<Answer>(path: string, body?: unknown): Promise<Answer> {
    const post = {
      method: 'POST',
      headers: { 'content-type': 'application/json' },
      body: JSON.stringify(body),
    };
    const response = await fetch(this.api + path, body ? post : {});
    if (!response.ok) throw new Error(`${path}: ${await response.text()}`);
    return response.json();
  }

  /** The share of one core that it uses when nothing happens, in per cent. */
  async idleCpu(duration = 15_000): Promise<number> {
    await this.read('rest');
    // V8 goes on tidying the heap for some seconds after a burst of work.
    await sleep(duration);
    const before = await this.read('cpu');
    await sleep(duration);
    return (100 * ((await this.read('cpu')) - before)) / duration;
  }

  async stop(): Promise<void> {
    await this.server.stop();
    await this.server.dispose();
  }
}

export async function withPage<Result>(use: (page: Page) => Promise<Result>): Promise<Result> {
  const browser = await chromium.launch({ executablePath: findChromium(), args: CHROMIUM_FLAGS });
  try {
    return await use(await browser.newPage({ viewport: { width: 1440, height: 900 } }));
  } finally {
    await browser.close();
  }
}

/** The time at which something is first on the page. It is looked for before each frame is drawn. */
export async function drawnAt(page: Page, selector: string): Promise<number> {
  const found = await page.waitForFunction(
    (wanted) => document.querySelector(wanted) && Date.now(),
    selector,
  );
  return Number(await found.jsonValue());
}
