import { generateKeyPairSync, randomUUID } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { Child, temporaryFolder } from '../support/child';
import { freePort } from '../support/ports';
import { findProgram } from '../support/programs';
import { Api } from './api';
import { Stage } from './stage';

/** `admin` may do anything. The others have no rights until a binding grants some. */
const USERS = ['admin', 'viewer', 'tenant'] as const;
type User = (typeof USERS)[number];
type Program = 'etcd' | 'kube-apiserver' | 'kube-controller-manager';

export interface ControlPlaneOptions {
  /** Keeps the data in this folder, and resumes from it. By default a temporary folder is used and removed. */
  dataDir?: string;
  /** The name of the kubeconfig's context. */
  context?: string;
  /** Another release of Kubernetes than the usual one, such as `1.29.4`. */
  version?: string;
  apiServerFlags?: string[];
  controllerFlags?: string[];
}

interface KubeconfigOptions {
  user?: User;
  context?: string;
  /** Fields that replace those of the cluster entry, such as `server` for a relay. */
  cluster?: Record<string, unknown>;
  /** The whole user entry, in place of `user`'s token. */
  credentials?: Record<string, unknown>;
}

/**
 * Real etcd, kube-apiserver and kube-controller-manager on loopback. There is no kubelet and no scheduler,
 * but the garbage collector and the namespace controller are the real ones.
 */
export class ControlPlane {
  readonly dir: string;
  readonly url: string;
  readonly context: string;
  readonly caFile: string;
  /** The path of an admin's kubeconfig. */
  readonly kubeconfig: string;
  readonly tokens = Object.fromEntries(USERS.map((user) => [user, randomUUID()])) as Record<User, string>;
  /** An admin's client. */
  api!: Api;
  private readonly children = new Map<Program, Child>();
  private readonly removeDir?: () => void;
  private lastRestart = Promise.resolve();
  private nextRestart?: Promise<void>;

  private constructor(
    private readonly options: ControlPlaneOptions,
    readonly ports: { api: number; etcd: number; peer: number; controller: number },
  ) {
    const folder = options.dataDir
      ? { path: resolve(options.dataDir), remove: undefined }
      : temporaryFolder('cluster');
    this.dir = folder.path;
    this.removeDir = folder.remove;
    mkdirSync(this.dir, { recursive: true });
    this.url = `https://127.0.0.1:${ports.api}`;
    this.context = options.context ?? 'local';
    this.caFile = join(this.dir, 'certs', 'apiserver.crt');
    this.kubeconfig = this.writeKubeconfig();
  }

  static async start(options: ControlPlaneOptions = {}): Promise<ControlPlane> {
    const ports = {
      api: await freePort(),
      etcd: await freePort(),
      peer: await freePort(),
      controller: await freePort(),
    };
    const cluster = new ControlPlane(options, ports);
    try {
      cluster.writeCredentials();
      await cluster.startEtcd();
      await cluster.startApiServer();
      await cluster.startControllerManager();
      return cluster;
    } catch (error) {
      await cluster.stop();
      throw error;
    }
  }

  /** Helpers for a namespace that may or may not exist. */
  in(namespace: string, group = `${namespace}.example.com`): Stage {
    return new Stage(this, namespace, group);
  }

  /** Creates a namespace, and gives the helpers for it. */
  async namespace(name: string, group?: string): Promise<Stage> {
    const stage = this.in(name, group);
    await stage.createNamespace();
    return stage;
  }

  /** Writes another kubeconfig for this cluster, and returns its path. */
  writeKubeconfig({
    user = 'admin',
    context = this.context,
    cluster,
    credentials,
  }: KubeconfigOptions = {}): string {
    const path = join(this.dir, `kubeconfig-${user}-${randomUUID().slice(0, 8)}`);
    const config = {
      apiVersion: 'v1',
      kind: 'Config',
      clusters: [
        { name: context, cluster: { server: this.url, 'certificate-authority': this.caFile, ...cluster } },
      ],
      users: [{ name: `${user}@${context}`, user: credentials ?? { token: this.tokens[user] } }],
      contexts: [{ name: context, context: { cluster: context, user: `${user}@${context}` } }],
      'current-context': context,
    };
    writeFileSync(path, JSON.stringify(config, null, 2), { mode: 0o600 });
    return path;
  }

  /** The garbage collector's own owner graph, as DOT: all of it, or what is connected to one object. */
  async collectorGraph(uid?: string): Promise<string> {
    const api = new Api(`https://127.0.0.1:${this.ports.controller}`, readFileSync(this.caFile, 'utf8'), '');
    const path = '/debug/controllers/garbage-collector-controller/graph';
    return api.request<string>('GET', path, { query: { uid } }).finally(() => api.disconnect());
  }

  async startApiServer(): Promise<void> {
    const child = await this.run('kube-apiserver', [
      `--etcd-servers=http://127.0.0.1:${this.ports.etcd}`,
      `--secure-port=${this.ports.api}`,
      '--bind-address=127.0.0.1',
      '--advertise-address=127.0.0.1',
      '--endpoint-reconciler-type=none',
      // Service addresses are loopback too, so a dead webhook or APIService is dialled on this machine only.
      '--service-cluster-ip-range=127.1.0.0/16',
      '--cert-dir=certs',
      '--token-auth-file=tokens.csv',
      '--authorization-mode=RBAC',
      '--service-account-key-file=sa.key',
      '--service-account-signing-key-file=sa.key',
      '--service-account-issuer=https://kubernetes.default.svc',
      ...(this.options.apiServerFlags ?? []),
    ]);
    await child.ready(() => {
      // The key is written after the certificate, so by then that is whole.
      if (!existsSync(join(this.dir, 'certs', 'apiserver.key'))) return false;
      this.api ??= new Api(this.url, readFileSync(this.caFile, 'utf8'), this.tokens.admin);
      return this.api.request('GET', '/readyz');
    });
  }

  async startControllerManager(flags: string[] = []): Promise<void> {
    const child = await this.run('kube-controller-manager', [
      `--kubeconfig=${this.kubeconfig}`,
      `--secure-port=${this.ports.controller}`,
      '--bind-address=127.0.0.1',
      '--tls-cert-file=certs/apiserver.crt',
      '--tls-private-key-file=certs/apiserver.key',
      '--authorization-always-allow-paths=/healthz,/debug/*',
      '--leader-elect=false',
      '--service-account-private-key-file=sa.key',
      '--root-ca-file=certs/apiserver.crt',
      '--kube-api-qps=500',
      '--kube-api-burst=1000',
      // Without kubelets, the node lifecycle controller would taint every Node and evict its Pods.
      '--controllers=*,-node-lifecycle-controller',
      ...(this.options.controllerFlags ?? []),
      ...flags,
    ]);
    // The graph is served once the collector has been started.
    await child.ready(() => this.collectorGraph('none'));
  }

  async stopApiServer(): Promise<void> {
    await this.children.get('kube-apiserver')?.stop();
    this.api?.disconnect();
  }

  async stopControllerManager(): Promise<void> {
    await this.children.get('kube-controller-manager')?.stop();
  }

  async restartApiServer(): Promise<void> {
    await this.stopApiServer();
    await this.startApiServer();
  }

  /** Calls that come together share one restart, which begins after all of them. */
  restartControllerManager(): Promise<void> {
    this.nextRestart ??= this.lastRestart = this.lastRestart.then(async () => {
      await this.stopControllerManager();
      this.nextRestart = undefined;
      await this.startControllerManager();
    });
    return this.nextRestart;
  }

  /** For its `pid` and `logs()`. */
  child(program: Program): Child {
    return this.children.get(program)!;
  }

  async stop(): Promise<void> {
    await this.stopControllerManager();
    await this.stopApiServer();
    // etcd does not sync its writes, so it is let finish where the data is kept.
    await this.children.get('etcd')?.stop(this.options.dataDir ? 'SIGTERM' : 'SIGKILL');
    this.removeDir?.();
  }

  private writeCredentials(): void {
    const lines = USERS.map(
      (user) => `${this.tokens[user]},${user},${user}${user === 'admin' ? ',system:masters' : ''}\n`,
    );
    writeFileSync(join(this.dir, 'tokens.csv'), lines.join(''), { mode: 0o600 });
    const keyFile = join(this.dir, 'sa.key');
    if (existsSync(keyFile)) return;
    const { privateKey } = generateKeyPairSync('ec', { namedCurve: 'P-256' });
    writeFileSync(keyFile, privateKey.export({ type: 'sec1', format: 'pem' }), { mode: 0o600 });
  }

  private async startEtcd(): Promise<void> {
    const store = `http://127.0.0.1:${this.ports.etcd}`;
    const peer = `http://127.0.0.1:${this.ports.peer}`;
    const child = await this.run('etcd', [
      '--data-dir=etcd',
      '--unsafe-no-fsync',
      '--quota-backend-bytes=8589934592',
      '--heartbeat-interval=20',
      '--election-timeout=200',
      `--listen-client-urls=${store}`,
      `--advertise-client-urls=${store}`,
      `--listen-peer-urls=${peer}`,
      `--initial-advertise-peer-urls=${peer}`,
      `--initial-cluster=default=${peer}`,
    ]);
    await child.ready(async () => (await fetch(`${store}/health`)).ok);
  }

  private async run(program: Program, flags: string[]): Promise<Child> {
    // None of the caller's environment, which may name a real cluster or a proxy.
    const child = new Child(await findProgram(program, this.options.version), flags, {
      cwd: this.dir,
      // A small cluster has memory to spare, and Go then collects its garbage less often.
      env: { HOME: this.dir, ...(!this.options.dataDir && { GOGC: '300', GOMEMLIMIT: '1GiB' }) },
    });
    this.children.set(program, child);
    return child;
  }
}
