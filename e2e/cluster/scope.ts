import { type Api, unlessGone } from './api';
import { until } from '../support/until';
import { type Fields, hasCondition, type KubeObject, type Manifest, type Reference } from './objects';

/** An object, or its name as kubectl takes it: `deployment/web`, `hosts.example.com/a`. */
export type Target = string | KubeObject;

interface WriteOptions {
  /** The field manager to write as. */
  manager?: string;
  subresource?: string;
  dryRun?: boolean;
}

/** Reads and writes as `kubectl -n NAMESPACE` would. */
export class Scope {
  constructor(
    readonly api: Api,
    readonly namespace: string,
    /** The API group of the kinds that are defined here. A bare type name is looked up in it first. */
    readonly group: string,
  ) {}

  /** The kinds that were defined here: their singular and plural names, in lower case. */
  protected readonly ownTypes = new Set<string>();

  async path(target: string | Manifest): Promise<string> {
    const [type, name] = typeof target === 'string' ? target.split('/') : [target, target.metadata.name];
    const isOwn = typeof type === 'string' && this.ownTypes.has(type.toLowerCase());
    const { apiVersion, plural, namespaced } = await this.api.resource(
      isOwn ? `${type}.${this.group}` : type!,
    );
    const namespace = (typeof target === 'string' ? undefined : target.metadata.namespace) ?? this.namespace;
    const root = `/${apiVersion.includes('/') ? 'apis' : 'api'}/${apiVersion}`;
    const collection = namespaced ? `${root}/namespaces/${namespace}/${plural}` : `${root}/${plural}`;
    return name ? `${collection}/${encodeURIComponent(name)}` : collection;
  }

  async create(manifest: Manifest, manager = 'kubectl-create'): Promise<KubeObject> {
    const path = await this.path({ ...manifest, metadata: { namespace: manifest.metadata.namespace } });
    return this.api.request('POST', path, { body: manifest, query: { fieldManager: manager } });
  }

  async get(target: Target): Promise<KubeObject> {
    return this.api.request('GET', await this.path(target));
  }

  /** The object, or nothing if it is gone. */
  async find(target: Target): Promise<KubeObject | undefined> {
    return this.get(target).catch(unlessGone);
  }

  async list(type: string, labelSelector?: string): Promise<KubeObject[]> {
    const { apiVersion, kind, items } = await this.api.request<Manifest & { items: KubeObject[] }>(
      'GET',
      await this.path(type),
      { query: { labelSelector } },
    );
    return items.map((item) => ({ ...item, apiVersion, kind: kind.replace(/List$/, '') }));
  }

  /** What `kubectl get` would show for `pods,secrets` or for `pod/a`. */
  async select(objects: string): Promise<KubeObject[]> {
    if (objects.includes('/')) return [await this.get(objects)];
    return (await Promise.all(objects.split(',').map((type) => this.list(type)))).flat();
  }

  async isGone(target: Target): Promise<boolean> {
    return !(await this.find(target));
  }

  async isTerminating(target: Target): Promise<boolean> {
    return (await this.find(target))?.metadata.deletionTimestamp !== undefined;
  }

  /** An array is a JSON patch; anything else is a merge patch. */
  async patch(target: Target, body: Fields | Fields[], options: WriteOptions = {}): Promise<KubeObject> {
    const type = Array.isArray(body) ? 'json' : 'merge';
    return this.write('PATCH', target, body, `application/${type}-patch+json`, options);
  }

  async replace(manifest: Manifest, options: WriteOptions = {}): Promise<KubeObject> {
    return this.write('PUT', manifest, manifest, 'application/json', options);
  }

  async setStatus(target: Target, status: Fields, manager?: string): Promise<KubeObject> {
    return this.patch(target, { status }, { subresource: 'status', manager });
  }

  /** Writes the status of a terminating object in a later second than its deletion, as a working controller would. */
  async reportProgress(target: Target, status: Fields, manager: string): Promise<KubeObject> {
    const deletedAt = Date.parse((await this.get(target)).metadata.deletionTimestamp!);
    await until('the next second', () => Date.now() > deletedAt + 1000);
    return this.setStatus(target, status, manager);
  }

  async namespaceHas(condition: string, status = 'True'): Promise<boolean> {
    return hasCondition(await this.get(`namespace/${this.namespace}`), condition, status);
  }

  /** Does not wait for the object to go. */
  async delete(
    target: Target,
    propagationPolicy: 'Background' | 'Foreground' | 'Orphan' = 'Background',
    options: { gracePeriodSeconds?: number } = {},
  ): Promise<void> {
    await this.api.request('DELETE', await this.path(target), { body: { propagationPolicy, ...options } });
  }

  async setOwners(target: Target, ownerReferences: Reference[], manager?: string): Promise<KubeObject> {
    return this.patch(target, { metadata: { ownerReferences } }, { manager });
  }

  /** Appends it the way a controller named `manager` would. */
  async addFinalizer(target: Target, finalizer: string, manager: string): Promise<KubeObject> {
    const { finalizers = [] } = (await this.get(target)).metadata;
    return this.patch(target, { metadata: { finalizers: [...finalizers, finalizer] } }, { manager });
  }

  /** Removes exactly that entry from exactly that object. */
  async removeFinalizer(target: Target, finalizer: string, manager?: string): Promise<KubeObject> {
    const { uid, finalizers = [] } = (await this.get(target)).metadata;
    const path = `/metadata/finalizers/${finalizers.indexOf(finalizer)}`;
    const operations = [
      { op: 'test', path: '/metadata/uid', value: uid },
      { op: 'test', path, value: finalizer },
      { op: 'remove', path },
    ];
    return this.patch(target, operations, { manager });
  }

  /** Whether an update fails because a webhook cannot be called. */
  async webhookRefuses(target: Target): Promise<boolean> {
    return this.patch(target, [], { dryRun: true }).then(
      () => false,
      (error: Error) => error.message.includes('failed calling webhook'),
    );
  }

  /** The popular "fix" for a stuck namespace: empties `spec.finalizers` through the finalize subresource. */
  async forceFinalize(): Promise<void> {
    const { apiVersion, kind, metadata } = await this.get(`namespace/${this.namespace}`);
    await this.replace({ apiVersion, kind, metadata, spec: { finalizers: [] } }, { subresource: 'finalize' });
  }

  private async write(
    method: string,
    target: string | Manifest,
    body: unknown,
    contentType: string,
    { manager, subresource, dryRun }: WriteOptions,
  ): Promise<KubeObject> {
    const path = await this.path(target);
    return this.api.request(method, subresource ? `${path}/${subresource}` : path, {
      body,
      headers: { 'content-type': contentType },
      query: { fieldManager: manager, dryRun: dryRun ? 'All' : undefined },
    });
  }
}
