import { isDeepStrictEqual } from 'node:util';
import type { LimitFunction } from 'p-limit';
import type { KindInfo } from '@/lib/model/kinds';
import type { ProbeResult, ProbeWant, RecordSink } from '@/lib/model/source';
import { pause } from '@/lib/model/waiting';
import { admissionResultOf } from './admission';
import type { KubeClient, KubeRequest } from './client';
import { objectPath } from './paths';

const INTERVAL = 15_000;

function dryRunOf(kind: KindInfo, { object, operation }: ProbeWant): KubeRequest {
  const request = { path: objectPath(kind, object), query: { dryRun: 'All' }, metadataOnly: true };
  if (operation === 'UPDATE')
    return { ...request, method: 'PATCH', contentType: 'application/json-patch+json', body: [] };
  // With a body, the server reads `dryRun` from the body alone.
  const options = { dryRun: ['All'], preconditions: { uid: object.uid }, propagationPolicy: 'Background' };
  return { ...request, method: 'DELETE', body: { apiVersion: 'v1', kind: 'DeleteOptions', ...options } };
}

/** Repeats one dry run, since a webhook can mend or die with no change that a watch would show. */
export class Prober {
  isAnswered = false;
  private result?: ProbeResult;
  private readonly stopped = new AbortController();

  constructor(
    private readonly client: KubeClient,
    private readonly sink: RecordSink,
    kind: KindInfo,
    private readonly want: ProbeWant,
    inTurn: LimitFunction,
  ) {
    void this.run(dryRunOf(kind, want), inTurn);
  }

  stop(): void {
    this.stopped.abort();
    this.sink.setProbe(this.want, undefined);
  }

  private async run(request: KubeRequest, inTurn: LimitFunction): Promise<void> {
    const { signal } = this.stopped;
    for (;;) {
      const result = await inTurn(() => this.client.request({ ...request, signal })).then(
        admissionResultOf,
        () => undefined,
      );
      if (signal.aborted) return;
      const isNews = !this.isAnswered || !isDeepStrictEqual(result, this.result);
      this.isAnswered = true;
      if (isNews) this.sink.setProbe(this.want, (this.result = result));
      await pause(INTERVAL * (0.9 + Math.random() / 5), signal);
    }
  }
}
