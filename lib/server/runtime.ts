import type { DiagnosisSettings } from '@/lib/model/diagnosis/config';
import { isLoopback } from '@/lib/kube/connect/addresses';
import type { Endpoint, ResponseOf } from '@/lib/model/api/endpoint';
import type { sessionEndpoint } from '@/lib/model/api/session';
import type { Caller, Viewer } from '@/lib/model/access/viewer';
import { Clusters } from './clusters';
import { diagnosisSettingsOf } from './config-file';
import { Dumps } from './dumps';
import { bodyOf, queryOf } from './http/input';
import { detailsOf, problemHeaders } from './http/problems';
import { paramsOf } from './http/routing';
import { visitorOf } from './http/visitor';
import { createLog, type Logger } from './log';
import { Metrics } from './metrics';
import { openApiDocument } from './openapi';
import type { Call, Handler } from './route';
import type { Settings } from './settings';
import { StoredRecords } from './stored-records';
import { Streams } from './stream/streams';
import { VERSION } from './version';
import { blindViewer, fullViewer } from './viewers';

/** All that a running server holds. Routes reach the engine through it and in no other way. */
export class Runtime {
  readonly log: Logger;
  readonly diagnosisSettings: DiagnosisSettings;
  readonly records: StoredRecords;
  readonly clusters = new Clusters(this);
  readonly dumps = new Dumps(this);
  readonly streams = new Streams(this);
  readonly metrics = new Metrics(this);
  readonly openApi = openApiDocument;

  constructor(readonly settings: Settings) {
    this.log = createLog(settings);
    this.diagnosisSettings = diagnosisSettingsOf(settings);
    this.records = new StoredRecords(this);
  }

  async stop(): Promise<void> {
    for (const cluster of this.clusters.all()) cluster.stop();
    for (const cluster of this.clusters.all()) await cluster.recorder?.stop();
    await this.records.storage.close();
  }

  /** Parses a request as its endpoint says, and turns what the handler returns or throws into a response. */
  async answer<E extends Endpoint>(endpoint: E, request: Request, handler: Handler<E>): Promise<Response> {
    try {
      const url = new URL(request.url);
      const answer = await handler({
        runtime: this,
        request,
        caller: visitorOf(request).caller,
        params: paramsOf(endpoint, url.pathname),
        query: queryOf(endpoint, url.searchParams),
        body: await bodyOf(endpoint, request),
      } as unknown as Call<E>);
      if (answer instanceof Response) return answer;
      const init = { status: endpoint.status, headers: { 'cache-control': 'no-store' } };
      return endpoint.status === 204 ? new Response(null, init) : Response.json(answer, init);
    } catch (error) {
      const details = detailsOf(error, this.log);
      return Response.json(details, { status: details.status, headers: problemHeaders(details) });
    }
  }

  /** For stored records of a cluster. Never rejects: where rights cannot be checked, nothing is seen. */
  async viewerOf(caller: Caller, clusterName: string): Promise<Viewer> {
    if (!caller.identity) return fullViewer(caller);
    return (
      (await this.clusters
        .find(clusterName)
        ?.viewerFor(caller)
        .catch(() => undefined)) ?? blindViewer(caller)
    );
  }

  /** The base of shared links. The Host header has been checked by now. */
  baseUrl(request: Request): string {
    const scheme = request.headers.get('x-forwarded-proto') === 'https' ? 'https' : 'http';
    return this.settings.publicUrl ?? `${scheme}://${request.headers.get('host') ?? ''}`;
  }

  session({ identity, admin }: Caller, request: Request): ResponseOf<typeof sessionEndpoint> {
    const { auth, readOnly } = this.settings;
    const baseUrl = this.baseUrl(request);
    const loopback = isLoopback(new URL(baseUrl).hostname);
    return { version: VERSION, auth, groups: [], ...identity, admin, readOnly, baseUrl, loopback };
  }
}
