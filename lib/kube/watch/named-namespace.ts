import type { CoverageState } from '@/lib/model/source/coverage';
import { type KindInfo, NAMESPACE } from '@/lib/model/objects/kinds';
import { messageOf } from '@/lib/model/errors/problem';
import type { ObjectRecord } from '@/lib/model/objects/record';
import type { RecordSink } from '@/lib/model/source/source';
import { pause } from '@/lib/async/waiting';
import { statusOf } from '@/lib/kube/connect/errors';
import { collectionPath, objectPath } from '@/lib/kube/connect/paths';
import { project } from '@/lib/kube/project/project';
import { Reflector } from './reflector';
import type { WatchGroup } from './watch-group';

const POLL_INTERVAL = 2_000;
const FORBIDDEN_INTERVAL = 20_000;
const POLL_TIMEOUT = 10_000;

/**
 * Follows one Namespace object for a user who may not list them all. A right to that name allows a watch by
 * field selector. A RoleBinding inside the namespace allows only a GET, so that is polled instead.
 */
export class NamedNamespace {
  private held?: ObjectRecord;
  private readonly reflector: Reflector;
  private readonly stopped = new AbortController();

  constructor(
    private readonly group: WatchGroup,
    private readonly sink: RecordSink,
    private readonly kind: KindInfo,
    private readonly name: string,
  ) {
    this.setState('syncing');
    const collection = {
      path: collectionPath(kind),
      metadataOnly: false,
      fieldSelector: `metadata.name=${name}`,
    };
    this.reflector = new Reflector(group, collection, {
      put: (object) => this.hold(object),
      remove: () => this.release(),
      keepOnly: (uids) => {
        if (uids.size === 0) this.release();
      },
      setState: (state, message) => {
        if (state === 'forbidden') void this.poll();
        else this.setState(state, message);
      },
    });
  }

  stop(): void {
    this.reflector.stop();
    this.stopped.abort();
  }

  private async poll(): Promise<void> {
    this.reflector.stop();
    const { signal } = this.stopped;
    const path = objectPath(this.kind, { name: this.name });
    for (;;) {
      const answer = await this.group.client.read({ path, signal, timeout: POLL_TIMEOUT }).then(
        (object) => ({ object, status: 200, message: undefined }),
        (error: unknown) => ({ object: undefined, status: statusOf(error), message: messageOf(error) }),
      );
      if (signal.aborted) return;
      if (answer.status === 200) this.hold(answer.object);
      if (answer.status === 404) this.release();
      if (answer.status === 200 || answer.status === 404) this.setState('live');
      else if (answer.status !== 403) this.setState(this.held ? 'stale' : 'failed', answer.message);
      else {
        this.setState('forbidden', answer.message);
        if (this.held) this.sink.forget(NAMESPACE, undefined, this.held.uid);
        this.held = undefined;
      }
      await pause(answer.status === 403 ? FORBIDDEN_INTERVAL : POLL_INTERVAL, signal);
    }
  }

  private hold(object: unknown): void {
    this.sink.upsert((this.held = project(object, this.kind)));
  }

  private release(): void {
    if (this.held) this.sink.remove(this.held);
    this.held = undefined;
  }

  private setState(state: CoverageState, message?: string): void {
    this.sink.setCoverage({ groupKind: NAMESPACE, namespace: this.name, state, message });
  }
}
