// The ways in which the connection to a cluster breaks. The fault spec and the soak script both draw on them.
import { randomUUID } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { ControlPlane } from '../cluster/control-plane';
import { RBAC, type Stage } from '../cluster/stage';
import { until } from '../support/until';
import type { Relay, Rule } from './relay';

const READ_ALL = { apiGroups: ['*'], resources: ['*'], verbs: ['get', 'list', 'watch'] };
const READ_CONFIG_MAPS = { ...READ_ALL, apiGroups: [''], resources: ['configmaps'] };

/** A way to the cluster whose every part can be broken: a relay, a token file, and a user with rights of its own. */
export class Route {
  readonly kubeconfig: string;
  private readonly tokenFile: string;
  private token = '';

  private constructor(
    readonly cluster: ControlPlane,
    readonly relay: Relay,
    readonly stage: Stage,
  ) {
    this.tokenFile = join(cluster.dir, `token-${stage.namespace}`);
    this.kubeconfig = relay.kubeconfig({ credentials: { tokenFile: this.tokenFile, as: stage.namespace } });
    this.rotateToken()();
    // As an authenticating proxy does, the relay checks a token of its own and passes on another.
    relay.inject(({ headers }) => {
      if (headers.authorization !== `Bearer ${this.token}`) return { status: 401 };
      headers.authorization = `Bearer ${cluster.tokens.admin}`;
    });
  }

  static async open(cluster: ControlPlane, relay: Relay, name: string): Promise<Route> {
    const stage = await cluster.namespace(name);
    await stage.grant('ClusterRole', name, { kind: 'User', name }, [READ_ALL]);
    return new Route(cluster, relay, stage);
  }

  /** The old token stops working at once. Returns the step that writes the new one to the file. */
  rotateToken(): () => void {
    this.token = randomUUID();
    return () => writeFileSync(this.tokenFile, this.token);
  }

  async setRules(...rules: object[]): Promise<void> {
    await this.stage.patch(`clusterroles.${RBAC}/${this.stage.namespace}`, { rules });
  }
}

interface Fault {
  /** A kind, and the state that it must pass through. Every fault cuts off Secrets. */
  shows: string;
  /** Resolves to the step that mends it. */
  inflict(route: Route): Promise<() => unknown>;
}

/** Open watches would not notice a rule, so they are cut. */
function byRule(makeRule: () => Rule, resource?: string): Fault {
  return {
    shows: 'Secret stale',
    async inflict({ relay }) {
      const lift = relay.inject(makeRule());
      relay.cut(resource);
      return lift;
    },
  };
}

function expireOnce(): Rule {
  let hasExpired = false;
  return ({ type, path }) => {
    if (hasExpired || type !== 'watch' || !path.endsWith('/secrets')) return undefined;
    hasExpired = true;
    return { watchError: 410 };
  };
}

export const FAULTS: Record<string, Fault> = {
  'cut-in-an-event': {
    shows: 'Secret stale',
    async inflict({ relay, stage }) {
      const lift = relay.inject(({ type }) => (type === 'watch' ? { cutHalfway: true } : undefined));
      const since = Date.now();
      const wasHalved = () =>
        relay.requests.some(({ path, at, isHalved }) => isHalved && at >= since && path.endsWith('/secrets'));
      const secret = `halved-${randomUUID()}`;
      relay.cut();
      await stage.secret(secret);
      await until('an event to be cut', () =>
        stage.patch(`secret/${secret}`, { stringData: { at: randomUUID() } }).then(wasHalved),
      );
      await stage.delete(`secret/${secret}`);
      return lift;
    },
  },
  frozen: { shows: 'Secret stale', inflict: async ({ relay }) => relay.wire.freeze() },
  'one-watch-frozen': {
    shows: 'ServiceAccount stale',
    async inflict({ relay }) {
      // The Secrets' watch is renewed as soon as an owner is missed. Nothing gives away the other but its silence.
      for (const resource of ['secrets', 'serviceaccounts'])
        await until('a watch to freeze', () => relay.freezeOpen(resource));
      return () => undefined;
    },
  },
  'watch-expired': byRule(expireOnce, 'secrets'),
  'next-page-expired': byRule(() => {
    const expire = expireOnce();
    return (request) => {
      if (request.type !== 'list' || !request.path.endsWith('/secrets')) return expire(request);
      request.query.set('limit', '1');
      return request.query.has('continue') ? { status: 410 } : undefined;
    };
  }, 'secrets'),
  'storm-of-429': byRule(() => () => ({ status: 429, retryAfter: 1 })),
  'storm-of-5xx': byRule(() => ({ at }) => ({ status: [500, 502, 503, 504][at % 4]! })),
  'sign-in-page': byRule(() => () => ({ status: 200, body: '<html>Sign in to use this network</html>\n' })),
  'token-expired': { shows: 'Secret stale', inflict: async (route) => route.rotateToken() },
  'rights-revoked': {
    shows: 'Secret forbidden',
    async inflict(route) {
      await route.setRules(READ_CONFIG_MAPS);
      return () => route.setRules(READ_ALL);
    },
  },
};
