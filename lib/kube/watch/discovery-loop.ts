import { isDeepStrictEqual } from 'node:util';
import pLimit from 'p-limit';
import type { Discovery, KindInfo } from '@/lib/model/objects/kinds';
import { type GroupKind, groupOf } from '@/lib/model/objects/ref';
import type { Connection } from '@/lib/model/source/connection';
import { pause } from '@/lib/async/waiting';
import { backoff } from './backoff';
import type { KubeClient } from '@/lib/kube/connect/client';
import { connectionAfter } from '@/lib/kube/connect/connection';
import { discover } from './discovery';
import { Refusal, statusOf } from '@/lib/kube/connect/errors';
import { LIMIT_ONE, readPage } from './list';
import { collectionPath } from '@/lib/kube/connect/paths';

const MAX_BACKOFF = 5_000;
/** Discovery trails the CRD or APIService that changes it, so each hint is followed up at these delays. */
const FOLLOW_UPS = [50, 200, 400, 800, 1_600, 3_200];
const TROUBLE_INTERVAL = 3_000;
const PERIOD_WITH_HINTS = 60_000;
const PERIOD_WITHOUT_HINTS = 5_000;
const CONCURRENT_CHECKS = 4;

interface Listener {
  /** Only when it has changed. */
  onDiscovery(discovery: Discovery): void;
  onConnection(connection: Connection): void;
  /** Whether changes to CRDs and APIServices are being heard. */
  getsHints(): boolean;
  /** A namespace that may be listed, if not all of them may. */
  namespace?: string;
}

/** Keeps discovery current. Its success or failure is the state of the connection. */
export class DiscoveryLoop {
  private current?: Discovery;
  private connection: Connection = { state: 'connecting' };
  /** Versions to use in place of a preferred one that cannot be listed. */
  private readonly fallbacks = new Map<GroupKind, string>();
  private readonly inTurn = pLimit(CONCURRENT_CHECKS);
  private readonly unreadable = new Set<GroupKind>();
  private followUps: number[] = [];
  private failures = 0;
  private ranAt = 0;
  private troubled = false;
  private nap = new AbortController();
  private readonly stopped = new AbortController();

  constructor(
    private readonly client: KubeClient,
    private readonly listener: Listener,
  ) {
    void this.run();
  }

  /** A CRD or an APIService changed. */
  hint(): void {
    this.followUps = [...FOLLOW_UPS];
    this.reschedule();
  }

  /** A watch failed, so the server may be down or its kind gone. */
  noteTrouble(): void {
    this.troubled = true;
    this.reschedule();
  }

  /** A dead conversion webhook breaks every version but the one that the objects are stored in. */
  findReadableVersion(groupKind: GroupKind): void {
    this.unreadable.add(groupKind);
    this.hint();
  }

  stop(): void {
    this.stopped.abort();
    this.reschedule();
  }

  private reschedule(): void {
    this.nap.abort();
  }

  private delay(): number {
    const period = this.listener.getsHints() ? PERIOD_WITH_HINTS : PERIOD_WITHOUT_HINTS;
    return Math.min(period, this.followUps[0] ?? Infinity, this.troubled ? TROUBLE_INTERVAL : Infinity);
  }

  private async run(): Promise<void> {
    const { signal } = this.stopped;
    while (!signal.aborted) {
      this.troubled = false;
      this.followUps.shift();
      try {
        await this.refresh(signal);
        this.failures = 0;
        this.setConnection({ state: 'connected' });
      } catch (error) {
        // One lost request among many good ones is not an outage.
        if (++this.failures > 1) this.setConnection(connectionAfter(error));
        const retryAfter = error instanceof Refusal ? (error.retryAfter ?? 0) : 0;
        await pause(retryAfter + backoff(this.failures, MAX_BACKOFF), signal);
        continue;
      }
      this.ranAt = performance.now();
      await this.untilDue();
    }
  }

  private async untilDue(): Promise<void> {
    while (!this.stopped.signal.aborted) {
      const remaining = this.ranAt + this.delay() - performance.now();
      if (remaining <= 0) return;
      this.nap = new AbortController();
      await pause(Math.min(remaining, PERIOD_WITHOUT_HINTS), this.nap.signal);
    }
  }

  private async refresh(signal: AbortSignal): Promise<void> {
    const found = await discover(this.client, signal);
    const served = new Set(found.kinds.map((info) => info.groupKind));
    const missing = this.current?.kinds.filter((info) => !served.has(info.groupKind)) ?? [];
    const [kinds, lingering] = await Promise.all([
      Promise.all(found.kinds.map((info) => this.inReadableVersion(info))),
      Promise.all(missing.map(async (info) => ((await this.lingers(info, found)) ? [info] : []))),
    ]);
    const version = found.version ?? this.current?.version;
    const discovery = { ...found, version, kinds: [...kinds, ...lingering.flat()] };
    if (signal.aborted || isDeepStrictEqual(discovery, this.current)) return;
    this.listener.onDiscovery((this.current = discovery));
  }

  /** A server that is starting leaves kinds out of discovery for a moment, and their objects must not look deleted. */
  private async lingers(info: KindInfo, { broken }: Discovery): Promise<boolean> {
    if (broken.some(({ apiVersion }) => groupOf(apiVersion) === groupOf(info.apiVersion))) return true;
    if (!info.watched || [403, 404].includes((await this.listStatus(info)) ?? 0)) {
      this.fallbacks.delete(info.groupKind);
      return false;
    }
    this.troubled = true;
    return true;
  }

  private async inReadableVersion(info: KindInfo): Promise<KindInfo> {
    if (this.unreadable.delete(info.groupKind)) {
      for (const apiVersion of info.apiVersions) {
        if ((await this.listStatus({ ...info, apiVersion })) !== 200) continue;
        this.fallbacks.set(info.groupKind, apiVersion);
        break;
      }
    }
    const apiVersion = this.fallbacks.get(info.groupKind);
    return apiVersion !== undefined && info.apiVersions.includes(apiVersion) ? { ...info, apiVersion } : info;
  }

  private listStatus(info: KindInfo): Promise<number | undefined> {
    const collection = {
      path: collectionPath(info, this.listener.namespace),
      ...LIMIT_ONE,
    };
    return this.inTurn(() =>
      readPage(this.client, collection, this.stopped.signal).then(() => 200, statusOf),
    );
  }

  private setConnection(connection: Connection): void {
    if (this.stopped.signal.aborted || isDeepStrictEqual(connection, this.connection)) return;
    this.listener.onConnection((this.connection = connection));
  }
}
