import { setTimeout as sleep } from 'node:timers/promises';
import { verbOf, type Write } from '@/lib/model/actions/edit';
import type { SavedManifest } from '@/lib/model/actions/manifest';
import type { KubeClient, KubeRequest, KubeResponse } from '@/lib/kube/connect/client';
import { Refusal, statusOf } from '@/lib/kube/connect/errors';
import { createEvent } from '@/lib/kube/connect/events';
import { fields, items, type Json, text, texts } from '@/lib/kube/connect/json';
import { collectionPath, objectPath } from '@/lib/kube/connect/paths';
import { whoAmI } from '@/lib/kube/connect/who-am-i';
import { manifestOf } from '@/lib/kube/project/manifest';
import { project } from '@/lib/kube/project/project';
import { apiServiceNameOf, honoursDryRun } from '@/lib/model/objects/dry-run';
import { factsOf } from '@/lib/model/objects/facts';
import { API_SERVICE, holdsValues, type KindInfo, NAMESPACE } from '@/lib/model/objects/kinds';
import type { ObjectRecord } from '@/lib/model/objects/record';
import { type GroupKind, groupKindOf, groupOf, type Ref, refOf } from '@/lib/model/objects/ref';
import type { Identity } from '@/lib/model/access/viewer';
import { guardedDeletion, guardedPatch, needsFinalize } from './preconditions';

const READ_TIMEOUT = 10_000;
const THROTTLED_ATTEMPTS = 4;
const LONGEST_PAUSE = 5_000;

/** What a request needs of the graph. */
interface Known {
  kind(groupKind: GroupKind): KindInfo | undefined;
  isLive(groupKind: GroupKind): boolean;
  object(uid: string): ObjectRecord | undefined;
  named(groupKind: GroupKind, namespace: string | undefined, name: string): ObjectRecord | undefined;
}

/** The requests that actions make. Writes and dry runs go as the user; reads are the server's own. */
export class ApiServer {
  private ownName?: string;
  /** The kinds that this server may list but not get. */
  private readonly listedOnly = new Set<string>();

  constructor(
    private readonly client: KubeClient,
    private readonly graph: Known,
  ) {}

  /** Whatever bears the object's name now, or nothing. Rejects if that could not be learnt. */
  async read(object: Ref): Promise<ObjectRecord | undefined> {
    // Its CRD goes as soon as the last instance has.
    if (!this.graph.kind(groupKindOf(object))) return undefined;
    const raw = await this.fetch(object);
    return raw && project(raw, this.kindOf(object));
  }

  async send(write: Write, as: Identity | undefined): Promise<KubeResponse> {
    return this.request({ ...(await this.requestFor(write, undefined)), as });
  }

  /** Where this is false, only the permission is checked. */
  canDryRun({ apiVersion }: Ref): boolean {
    const apiService = this.graph.named(API_SERVICE, undefined, apiServiceNameOf(apiVersion));
    const facts = this.graph.isLive(API_SERVICE) ? factsOf(apiService, 'api-service') : undefined;
    return honoursDryRun(apiVersion, facts && facts.service !== undefined);
  }

  async dryRun(write: Write, as: Identity | undefined): Promise<KubeResponse> {
    if (!this.canDryRun(write.target)) return this.review(verbOf(write.edit), write.target, as);
    return this.request({ ...(await this.requestFor(write, 'All')), as });
  }

  /** Read as the user. Nothing if it has gone or been replaced. */
  async manifestOf(object: Ref, as: Identity | undefined): Promise<SavedManifest | undefined> {
    const kind = this.kindOf(object);
    const request = {
      path: objectPath(kind, object),
      metadataOnly: holdsValues(object),
      timeout: READ_TIMEOUT,
    };
    const answer = await this.request({ ...request, method: 'GET', as });
    if (answer.status === 404) return undefined;
    if (answer.status >= 300) throw new Refusal(answer);
    if (fields(answer.body, 'metadata').uid !== object.uid) return undefined;
    return { object: refOf(object), resource: kind.plural, manifest: manifestOf(fields(answer.body), kind) };
  }

  /** Only on the API server's word. If it cannot be asked, the request itself will tell. */
  async isForbidden(verb: string, object: Ref, as: Identity | undefined): Promise<boolean> {
    return (await this.review(verb, object, as).catch(() => undefined))?.status === 403;
  }

  /** The Pods that Kubernetes deletes once the Node has gone, as far as they can be listed. */
  async podsOn(node: ObjectRecord): Promise<ObjectRecord[] | undefined> {
    const query = { fieldSelector: `spec.nodeName=${node.name}`, resourceVersion: '0' };
    const list = await this.client
      .read({ path: '/api/v1/pods', query, metadataOnly: 'list', timeout: READ_TIMEOUT })
      .catch(() => undefined);
    if (list === undefined) return undefined;
    return items(fields(list).items).flatMap(
      (pod) => this.graph.object(text(fields(pod, 'metadata').uid) ?? '') ?? [],
    );
  }

  /** Who the API server takes this server for. */
  async whoAmI(): Promise<string> {
    this.ownName ??= await whoAmI(this.client).catch(() => undefined);
    return this.ownName ?? 'local user';
  }

  /** As the user or, if they may not, as the server. */
  async leaveEvent(
    object: Ref,
    event: Parameters<typeof createEvent>[2],
    as: Identity | undefined,
  ): Promise<void> {
    if (!(await createEvent(this.client, object, event, as)) && as)
      await createEvent(this.client, object, event);
  }

  private kindOf(object: Ref): KindInfo {
    const kind = this.graph.kind(groupKindOf(object));
    if (!kind) throw new Error(`The kind ${object.kind} is no longer served.`);
    return kind;
  }

  /** Metadata alone, except of a Namespace, whose spec holds finalizers too. */
  private async fetch(object: Ref): Promise<Json | undefined> {
    const kind = this.kindOf(object);
    const metadataOnly = kind.groupKind !== NAMESPACE;
    const mayGet = !this.listedOnly.has(kind.groupKind);
    try {
      if (mayGet)
        return fields(
          await this.client.read({ path: objectPath(kind, object), metadataOnly, timeout: READ_TIMEOUT }),
        );
      const list = await this.client.read({
        path: collectionPath(kind, object.namespace),
        query: { fieldSelector: `metadata.name=${object.name.replace(/[\\,=]/g, '\\$&')}` },
        metadataOnly: metadataOnly && 'list',
        timeout: READ_TIMEOUT,
      });
      return items(fields(list).items).find((item) => fields(item, 'metadata').name === object.name);
    } catch (error) {
      if (statusOf(error) === 404) return undefined;
      if (statusOf(error) !== 403) throw error;
      this.listedOnly[mayGet ? 'add' : 'delete'](kind.groupKind);
      if (!mayGet) throw error;
      return this.fetch(object);
    }
  }

  /** A 429 comes before any effect, so a write too may be sent again. */
  private async request(request: KubeRequest): Promise<KubeResponse> {
    for (let attempt = 1; ; attempt += 1) {
      const answer = await this.client.request(request);
      if (answer.status !== 429 || attempt === THROTTLED_ATTEMPTS) return answer;
      await sleep(Math.min(answer.retryAfter ?? 1000, LONGEST_PAUSE));
    }
  }

  private async requestFor({ target, edit }: Write, dryRun: 'All' | undefined): Promise<KubeRequest> {
    const path = objectPath(this.kindOf(target), target);
    if (edit.type === 'delete') {
      const body = { ...guardedDeletion(target, edit.propagation), dryRun: dryRun && [dryRun] };
      return { method: 'DELETE', path, query: { dryRun }, body, metadataOnly: true };
    }
    if (!needsFinalize(target, edit)) {
      const [body, contentType] = [guardedPatch(target, edit), 'application/json-patch+json'];
      return { method: 'PATCH', path, query: { dryRun }, body, contentType, metadataOnly: true };
    }
    // The PUT writes the metadata too, so it carries all of it. Its resource version and UID are the guards.
    const namespace = await this.fetch(target);
    if (!namespace) throw new Refusal({ status: 404, body: undefined });
    const without = (part: string): object => ({
      ...fields(namespace, part),
      finalizers: texts(fields(namespace, part).finalizers).filter((name) => name !== edit.dropFinalizer),
    });
    const body = {
      ...namespace,
      metadata: { ...without('metadata'), uid: target.uid },
      spec: without('spec'),
    };
    return { method: 'PUT', path: `${path}/finalize`, query: { dryRun }, body };
  }

  /** Answers as a dry run would that only authorisation could refuse. */
  private async review(verb: string, target: Ref, as: Identity | undefined): Promise<KubeResponse> {
    const { plural: resource, apiVersion } = this.kindOf(target);
    const { namespace, name } = target;
    const answer = await this.request({
      method: 'POST',
      path: '/apis/authorization.k8s.io/v1/selfsubjectaccessreviews',
      body: { spec: { resourceAttributes: { verb, group: groupOf(apiVersion), resource, namespace, name } } },
      as,
    });
    if (answer.status >= 300) return answer;
    return fields(answer.body, 'status').allowed === true
      ? { status: 200, body: {}, warnings: [] }
      : { status: 403, body: { message: `cannot ${verb} resource "${resource}"` }, warnings: [] };
  }
}
