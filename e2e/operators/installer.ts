import { randomUUID } from 'node:crypto';
import { unlessGone } from '../cluster/api';
import type { ControlPlane } from '../cluster/control-plane';
import { type KubeObject, type Manifest, ownedBy } from '../cluster/objects';
import type { Stage } from '../cluster/stage';
import { until } from '../support/until';
import {
  type Fact,
  headOf,
  type Held,
  type Install,
  keyOf,
  manifestOf,
  TAG,
  tagOf,
  workloadsOf,
} from './corpus';

const DAY = 86_400;

/** The Pod of each workload, by `namespace/name` of the workload. */
type Pods = Map<string, KubeObject>;

/** Installs, breaks and uninstalls operators. No code of theirs runs: it writes their Pods' status and their Leases. */
export class Installer {
  private readonly s: Stage;

  constructor(
    private readonly cluster: ControlPlane,
    private readonly installs: Install[],
  ) {
    this.s = cluster.in('default');
  }

  async installAll(): Promise<void> {
    const { installs, s } = this;
    const all = installs.flatMap(({ objects, leases, cases }) => [...objects, ...leases, ...cases]);
    const namespaces = new Set(all.flatMap(({ namespace }) => namespace ?? []));
    await this.apply([...namespaces].map((name) => headOf('v1', 'Namespace', { name })));
    await s.node('node-1');
    await this.apply(
      installs.flatMap(({ objects }) =>
        objects.filter(({ defines }) => defines).map((fact) => manifestOf(fact)),
      ),
    );
    await this.install(installs);
  }

  /** An object whose deletion hangs on the finalizer. */
  async hang(install: Install, held: Held): Promise<KubeObject> {
    const { s } = this;
    const head = headOf(held.apiVersion, held.kind, {
      ...held,
      name: `${install.name}-${held.kind.toLowerCase()}`,
    });
    // The API server records no field managers on an object that was created empty.
    const content =
      held.kind === 'Secret' ? { stringData: { key: 'value' } } : { spec: held.spec ?? { example: true } };
    const made = await s.create({ ...head, ...content }, 'kubectl-client-side-apply');
    await s.patch(made, { metadata: { finalizers: [held.finalizer] } }, { manager: held.manager });
    if (held.statusManager) await s.setStatus(made, { observedGeneration: 1 }, held.statusManager);
    // A write in a later second than the deletion would be the controller at work.
    await s.delete(made);
    return made;
  }

  async install(installs: Install[]): Promise<void> {
    const facts = installs.flatMap(({ objects }) => objects).filter(({ defines }) => !defines);
    await this.apply(facts.filter(({ containers }) => !containers).map((fact) => manifestOf(fact)));
    await this.apply(facts.filter(({ replicas }) => replicas === 0).map((fact) => manifestOf(fact)));
    await this.start(workloadsOf(installs));
  }

  async start(workloads: Fact[]): Promise<void> {
    await this.apply(await Promise.all(workloads.map((fact) => this.withOwner(fact))));
    const pods = await this.pods(workloads);
    await Promise.all([this.report(pods, true), this.setLeases(pods, 'held')]);
  }

  async crash(workloads: Fact[]): Promise<Pods> {
    const pods = await this.pods(workloads);
    await Promise.all([this.report(pods, false), this.setLeases(pods, 'expired')]);
    return pods;
  }

  async scaleToZero(workloads: Fact[], pods: Pods): Promise<void> {
    await this.apply(workloads.filter(({ kind }) => kind !== 'Pod').map((fact) => manifestOf(fact, 0)));
    await this.remove(workloads.filter(({ kind }) => kind === 'Pod'));
    await this.setLeases(pods, 'stopped');
    await this.pods(workloads, false);
  }

  async remove(facts: Fact[]): Promise<void> {
    await Promise.all(facts.map((fact) => this.s.delete(manifestOf(fact) as KubeObject).catch(unlessGone)));
  }

  /** It leaves the CRDs, an expired Lease, and what the operator itself had made. */
  async uninstall(installs: Install[]): Promise<void> {
    const workloads = workloadsOf(installs).filter(({ survives }) => !survives);
    const pods = await this.pods(workloads);
    await this.remove(
      installs.flatMap(({ objects }) => objects).filter(({ defines, survives }) => !defines && !survives),
    );
    await this.setLeases(pods, 'expired');
    await this.pods(workloads, false);
  }

  private async withOwner(fact: Fact): Promise<Manifest> {
    const manifest = manifestOf(fact);
    if (!fact.owner) return manifest;
    const [owner] = await this.apply([
      headOf(fact.owner.apiVersion, fact.owner.kind, { ...fact.owner, namespace: fact.namespace }),
    ]);
    return { ...manifest, metadata: { ...manifest.metadata, ...ownedBy(owner!, { controller: true }) } };
  }

  private apply(manifests: Manifest[]): Promise<KubeObject[]> {
    const options = {
      headers: { 'content-type': 'application/apply-patch+yaml' },
      query: { fieldManager: 'helm', force: 'true' },
    };
    return Promise.all(
      manifests.map(async (body) =>
        this.s.api.request('PATCH', await this.s.path(body), { ...options, body }),
      ),
    );
  }

  private pods(workloads: Fact[], present = true): Promise<Pods> {
    return until('the Pods to settle', async () => {
      const { items } = await this.cluster.api.request<{ items: KubeObject[] }>('GET', '/api/v1/pods', {
        query: { labelSelector: TAG },
      });
      const found = workloads.flatMap((fact) =>
        items
          .filter(({ metadata }) => metadata.labels![TAG] === tagOf(fact) && !metadata.deletionTimestamp)
          .map((pod) => [keyOf(fact), { ...pod, apiVersion: 'v1', kind: 'Pod' }] as const),
      );
      return found.length === (present ? workloads.length : 0) && new Map(found);
    });
  }

  private async report(pods: Pods, ready: boolean): Promise<void> {
    const state = ready ? { running: {} } : { waiting: { reason: 'CrashLoopBackOff' } };
    const statusOf = ({ spec }: KubeObject) => ({
      phase: 'Running',
      conditions: [{ type: 'Ready', status: ready ? 'True' : 'False' }],
      containerStatuses: (spec!.containers as NonNullable<Fact['containers']>).map(({ name, image }) => ({
        name,
        image,
        imageID: '',
        ready,
        restartCount: 0,
        state,
      })),
    });
    await Promise.all([...pods.values()].map((pod) => this.s.setStatus(pod, statusOf(pod), 'kubelet')));
  }

  /** `stopped`: released by a controller that releases it on exit, and otherwise expired. */
  private async setLeases(pods: Pods, state: 'held' | 'expired' | 'stopped'): Promise<void> {
    const leases = this.installs
      .flatMap((install) => install.leases)
      .filter(({ workload }) => pods.has(workload));
    const set = async (lease: Install['leases'][number]) => {
      const holder = (lease.holder ?? '')
        .replace('{pod}', pods.get(lease.workload)!.metadata.name)
        .replace('{uuid}', randomUUID());
      const isHeld = state === 'held' && holder !== '';
      const renewTime = new Date(Date.now() - (isHeld ? 0 : 600_000)).toISOString().replace('Z', '000Z');
      const spec =
        state === 'stopped' && lease.releases
          ? { holderIdentity: '', leaseDurationSeconds: 1, renewTime }
          : { holderIdentity: holder, leaseDurationSeconds: isHeld ? DAY : lease.seconds, renewTime };
      const head = headOf('coordination.k8s.io/v1', 'Lease', lease);
      // An update would look like a renewal.
      await this.s.delete(head as KubeObject).catch(unlessGone);
      await this.s.create({ ...head, spec }, lease.manager);
    };
    await Promise.all(leases.map(set));
  }
}
