// Runs real operators under their own ServiceAccounts, and holds the verdict to each thing that is done to them.
import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import { ControlPlane } from '../../cluster/control-plane';
import type { KubeObject } from '../../cluster/objects';
import type { Stage } from '../../cluster/stage';
import { Child } from '../../support/child';
import { Engine } from '../../support/engine';
import { until } from '../../support/until';
import { buildControllerRuntime, installKopf, type Program } from './programs';

const NAME = 'widget-controller-manager';
const ACCOUNT = { kind: 'ServiceAccount', name: NAME } as const;
const ALL = ['get', 'list', 'watch', 'create', 'update', 'patch'];
/** Longer than it takes for a controller to be remembered, and for a trace to settle. */
const HOLDS_FOR_MS = 4000;

/** An operator's process, for which this stands in as the kubelet. */
class Installation {
  private child?: Child;

  constructor(
    private readonly s: Stage,
    private readonly program: Program,
  ) {}

  async install(): Promise<void> {
    const { s } = this;
    await s.crd('Widget');
    await s.make('v1', 'ServiceAccount', NAME);
    await s.grant('Role', 'leader-election', ACCOUNT, [
      { apiGroups: ['coordination.k8s.io'], resources: ['leases'], verbs: ALL },
    ]);
    await s.grant('ClusterRole', `${s.namespace}-basics`, ACCOUNT, [
      { apiGroups: [''], resources: ['events'], verbs: ['create', 'patch'] },
      {
        apiGroups: ['', 'apiextensions.k8s.io'],
        resources: ['namespaces', 'customresourcedefinitions'],
        verbs: ['list', 'watch'],
      },
    ]);
    await this.grant();
    await s.workload('Deployment', NAME, 0, { podSpec: { serviceAccountName: NAME } });
  }

  grant(): Promise<void> {
    const { s } = this;
    return s.grant('ClusterRole', s.namespace, ACCOUNT, [
      { apiGroups: [s.group], resources: ['widgets', 'widgets/status'], verbs: ALL },
    ]);
  }

  async revoke(): Promise<void> {
    for (const kind of ['clusterrolebinding', 'clusterrole'])
      await this.s.delete(`${kind}/${this.s.namespace}`);
  }

  async start(): Promise<void> {
    const { s } = this;
    await s.patch(`deployment/${NAME}`, { spec: { replicas: 1 } });
    const pod = await until('a Pod', async () => (await s.podsOf(NAME))[0]);
    const { status } = await s.api.request('POST', `${await s.path(`serviceaccount/${NAME}`)}/token`, {
      body: {},
    });
    const KUBECONFIG = s.cluster.writeKubeconfig({ credentials: { token: status!.token } });
    // A leader's identity is its host's name, which in a Pod is the Pod's.
    const asPod = ['--uts', '--map-root-user', 'sh', '-c', 'hostname "$0" && exec "$@"', pod.metadata.name];
    const env = { PATH: process.env.PATH, KUBECONFIG, GROUP: s.group, NAMESPACE: s.namespace };
    this.child = new Child('unshare', [...asPod, ...this.program.command], { env });
    await s.reportPod(pod, 'ready');
  }

  async stop(signal: NodeJS.Signals): Promise<void> {
    await this.child?.stop(signal);
    await this.s.patch(`deployment/${NAME}`, { spec: { replicas: 0 } });
    await until('the Pod to go', async () => (await this.s.podsOf(NAME)).length === 0);
  }

  /** Without a Lease, only a probe can tell a frozen process from an idle one. */
  async freeze(): Promise<void> {
    void this.child!.stop('SIGSTOP');
    if (!this.program.electsLeader) await this.s.reportPod((await this.s.podsOf(NAME))[0]!, 'crashloop');
  }

  async uninstall(): Promise<void> {
    await this.stop('SIGTERM');
    await this.revoke();
    const parts = [
      `deployment/${NAME}`,
      `serviceaccount/${NAME}`,
      'rolebinding/leader-election',
      `clusterrolebinding/${this.s.namespace}-basics`,
    ];
    for (const part of parts) await this.s.delete(part);
  }

  logs(): string {
    return this.child?.logs().slice(-3000) ?? '';
  }
}

async function heldWidget(s: Stage, name: string, labels = {}): Promise<KubeObject> {
  const widget = await s.cr('Widget', name, { labels });
  await until('the operator to add its finalizer', async () => (await s.get(widget)).metadata.finalizers);
  await s.delete(widget);
  return widget;
}

async function play(engine: Engine, s: Stage, program: Program, operator: Installation): Promise<void> {
  await operator.install();
  await operator.start();
  const busy = await heldWidget(s, 'busy', { busy: 'yes' });
  const verdict = () => {
    const [judgement] = engine.diagnosis.detail(busy.metadata.uid)?.finalizers ?? [];
    return `${judgement?.verdict} ${judgement?.basis}, ${judgement?.controller?.object.name}`;
  };
  const becomes = async (state: string, expected: string) => {
    await until(state, () => verdict() === `${expected}, ${NAME}`, 45_000).catch(() => undefined);
    await sleep(HOLDS_FOR_MS);
    assert.equal(verdict(), `${expected}, ${NAME}`, `${program.name}, ${state}: ${verdict()}`);
    console.log(`${program.name}, ${state}: ${expected}`);
  };
  const works = async (name: string) => {
    const widget = await heldWidget(s, name);
    await until('the operator to remove its finalizer', () => s.isGone(widget));
  };

  await works('first');
  await becomes('started', 'alive running');
  await operator.freeze();
  await becomes('frozen', program.electsLeader ? 'down not-leading' : 'down not-running');
  await operator.stop('SIGKILL');
  await operator.start();
  await works('second');
  await becomes('restarted', 'alive running');
  await operator.stop('SIGTERM');
  await becomes('stopped', 'down not-running');
  await operator.start();
  await works('third');
  await operator.revoke();
  await becomes('stripped of its rights', 'down no-rights');
  await operator.grant();
  await becomes('given them back', 'alive running');
  await operator.uninstall();
  await becomes('uninstalled', 'dead uninstalled');
}

const programs = [buildControllerRuntime(), installKopf()];
const cluster = await ControlPlane.start();
const engine = await Engine.start({ kubeconfig: cluster.kubeconfig, stuckAfter: 2000 });
try {
  await Promise.all(
    programs.map(async (program) => {
      const s = await cluster.namespace(program.name, `${program.name}.test`);
      const operator = new Installation(s, program);
      await play(engine, s, program, operator).catch((cause: unknown) => {
        throw new Error(`${program.name} failed. Its log ends:\n${operator.logs()}`, { cause });
      });
    }),
  );
} finally {
  engine.stop();
  await cluster.stop();
}
