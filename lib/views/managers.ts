import { managerAt } from '@/lib/diagnosis/detail/managed-by';
import type { GraphView } from '@/lib/graph/view';
import type { Viewer } from '@/lib/model/access/viewer';
import { type Manager, sortOf } from '@/lib/model/diagnosis/manager';
import type { ObjectRecord } from '@/lib/model/objects/record';
import { compareRefs, compareText, refOf } from '@/lib/model/objects/ref';
import { type HelmRelease, releaseOf, releaseRecordedBy } from '@/lib/model/relations/helm';
import { MANAGES_LINK } from '@/lib/model/relations/links';
import { managerKeyOf, type Pointer, TOOLS } from '@/lib/model/relations/manages';
import { APPLICATION } from '@/lib/model/relations/uses';

/** These stand in an id in place of a kind. */
const RELEASE = 'release';
const BY_ID = 'id';

function helmManager({ name, namespace }: HelmRelease): Manager {
  return { id: `${RELEASE}/${namespace}/${name}`, tool: 'Helm', noun: 'release', name, namespace };
}

/** Who manages what, as far as one viewer can tell. It is for one answer, since it keeps what it has looked up. */
export class Managers {
  private readonly known = new Map<string, Manager>();
  private listings?: Map<string, ObjectRecord>;

  constructor(
    private readonly graph: GraphView,
    private readonly viewer: Viewer,
  ) {}

  /** The innermost first. */
  of(record: ObjectRecord): Manager[] {
    const release = releaseOf(record) ?? releaseRecordedBy(record);
    const marked = TOOLS.flatMap(({ name, read }) => {
      const pointer = read(record);
      return pointer && managerKeyOf(pointer) ? this.at(name, pointer) : [];
    });
    const lister = this.listerOf(record);
    return [...(release ? [helmManager(release)] : []), ...marked, ...(lister ? [this.asArgo(lister)] : [])];
  }

  /** Nothing if neither it nor any member is in sight. */
  find(id: string): { manager: Manager; members: ObjectRecord[] } | undefined {
    const { graph, viewer } = this;
    const [type = '', namespace = '', ...rest] = id.split('/');
    const name = rest.join('/');
    const application = type === APPLICATION ? graph.named(type, namespace, name) : undefined;
    const marked =
      type === RELEASE
        ? graph.indexed('releases', `${namespace}/${name}`)
        : graph.indexed('managed', managerKeyOf(type === BY_ID ? { id: name } : { groupKind: type, name }));
    let manager = application && viewer.sees(application) ? this.asArgo(application) : undefined;
    const members = [...new Set([...marked, ...this.listedBy(application)])].filter((record) => {
      const own = viewer.sees(record) ? this.of(record).find((one) => one.id === id) : undefined;
      manager ??= own;
      return own !== undefined;
    });
    return manager && { manager, members: members.sort(compareRefs) };
  }

  /** The manager that this object is, or of which it holds a revision. */
  embodiedBy(record: ObjectRecord): Manager | undefined {
    const { groupKind, namespace = '', name, uid } = record;
    const release = releaseRecordedBy(record);
    if (release) return helmManager(release);
    return (this.find(`${groupKind}/${namespace}/${name}`) ?? this.find(`${BY_ID}//${uid}`))?.manager;
  }

  /** Those with every word in their name, their namespace or what they are called. */
  matching(words: readonly string[], limit: number): Manager[] {
    const { graph, viewer } = this;
    const toolWords = TOOLS.map(({ name }) => name).join(' ');
    const fits = (text: string): boolean => words.every((word) => text.toLowerCase().includes(word));
    const found = new Map<string, Manager>();
    const offer = (manager: Manager): void => {
      if (fits(`${sortOf(manager)} ${manager.name} ${manager.namespace ?? ''}`))
        found.set(manager.id, manager);
    };
    for (const application of graph.ofKind(APPLICATION).filter(viewer.sees)) offer(this.asArgo(application));
    for (const index of ['releases', 'managed'] as const) {
      // The shortest first, so that a whole name is not crowded out by those that contain it.
      const keys = graph.indexKeys(index).filter((key) => fits(`${toolWords} ${RELEASE} ${key}`));
      for (const key of keys.sort((a, b) => a.length - b.length || compareText(a, b)).slice(0, 4 * limit))
        for (const record of graph.indexed(index, key).filter(viewer.sees)) this.of(record).forEach(offer);
    }
    return [...found.values()]
      .sort((a, b) => a.name.length - b.name.length || compareText(a.id, b.id))
      .slice(0, limit);
  }

  private at(tool: string, pointer: Pointer): Manager {
    const key = JSON.stringify([tool, pointer]);
    let manager = this.known.get(key);
    if (manager) return manager;
    const { noun, name = '', groupKind = '', id } = pointer;
    const found = managerAt(this.graph, pointer);
    const record = found && this.viewer.sees(found) ? found : undefined;
    const namespace = record?.namespace ?? pointer.namespace;
    manager = {
      id: id === undefined ? `${groupKind}/${namespace ?? ''}/${name}` : `${BY_ID}//${id}`,
      tool,
      noun,
      name: record?.name ?? name,
      namespace,
      record: record && refOf(record),
    };
    this.known.set(key, manager);
    return manager;
  }

  private asArgo({ kind, groupKind, namespace, name }: ObjectRecord): Manager {
    return this.at('Argo CD', { noun: kind, groupKind, namespace, name });
  }

  private listedBy(application: ObjectRecord | undefined): ObjectRecord[] {
    const { graph } = this;
    return (application?.links?.named ?? []).flatMap(({ relation, groupKind = '', namespace, name }) => {
      const scope = graph.kind(groupKind)?.namespaced ? namespace : undefined;
      return (relation === MANAGES_LINK && graph.named(groupKind, scope, name)) || [];
    });
  }

  /** An Application that tracks by label leaves no mark that proves anything, but lists what it manages. */
  private listerOf({ uid }: ObjectRecord): ObjectRecord | undefined {
    this.listings ??= new Map(
      this.graph
        .ofKind(APPLICATION)
        .filter(this.viewer.sees)
        .sort(compareRefs)
        .flatMap((application) => this.listedBy(application).map((member) => [member.uid, application])),
    );
    return this.listings.get(uid);
  }
}
