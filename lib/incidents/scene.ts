import { narrow } from '@/lib/diagnosis/findings/narrow';
import type { Detail } from '@/lib/model/diagnosis/detail';
import { type Scene, sceneSchema } from '@/lib/model/history/incident';
import type { GraphQuery, Neighbourhood } from '@/lib/model/diagnosis/neighbourhood';
import type { MapQuery, OwnerMap } from '@/lib/model/diagnosis/owner-map';
import { Problem } from '@/lib/model/errors/problem';
import { groupKindOf, type Ref, refOf } from '@/lib/model/objects/ref';
import { eventsBeside } from '@/lib/model/diagnosis/signals';
import type { Viewer } from '@/lib/model/access/viewer';
import { type Survey, surveyOf } from '@/lib/views/map/forest';
import { ownerMap } from '@/lib/views/map/owner-map';
import { neighbourhood } from '@/lib/views/neighbourhood';
import { hideNodes } from '@/lib/views/hide-nodes';
import type { Observed } from './observed';

const MAX_FINDINGS = 50;
const MAX_OTHER_UIDS = 5000;
/** Of JSON. It keeps an exported file well inside the limit on an import. */
const DETAILS_BUDGET = 3_000_000;

type SharedMap = MapQuery & { isWhole?: boolean };

/** A frozen scene offers no actions, and a fix may list thousands of UIDs. */
function withoutFixes<Value>(value: Value): Value {
  const emptied = (key: string, field: unknown): unknown =>
    key === 'fixes' && Array.isArray(field) ? [] : field;
  return JSON.parse(JSON.stringify(value, emptied)) as Value;
}

function cardsOn(map: OwnerMap | undefined): { object: Ref }[] {
  return map?.groups.flatMap(({ nodes }) => nodes.filter((node) => node.type === 'object')) ?? [];
}

function captureMap(survey: Survey, { isWhole = false, ...query }: SharedMap): Scene['map'] {
  const { map: drawn, records } = ownerMap(survey, query);
  const managers = [drawn, ...drawn.groups].flatMap(({ manager }) => manager?.record ?? []);
  const scopes = new Map(
    [...records, ...managers].map((one) => [`${groupKindOf(one)} ${one.namespace ?? ''}`, one]),
  );
  return { drawn, isWhole, witnesses: [...scopes.values()].map(refOf) };
}

/** Those on the way to a cause come first, in case the budget runs out. */
function detailsOf(observed: Observed, drawn: Neighbourhood, map: OwnerMap | undefined): Detail[] {
  const nodes = drawn.nodes.filter((node) => node.type === 'object');
  const first = [nodes.filter(({ id }) => id === drawn.focus), nodes.filter(({ onPath }) => onPath)];
  const details: Detail[] = [];
  let size = 0;
  const cards = [...first.flat(), ...nodes, ...cardsOn(map)];
  for (const uid of new Set(cards.map(({ object }) => object.uid))) {
    if (size > DETAILS_BUDGET) break;
    const detail = withoutFixes(observed.detail(uid));
    details.push(detail);
    size += JSON.stringify(detail).length;
  }
  return details;
}

/** Freezes what the viewer has on the screen for an object, and nothing that they may not see. */
export async function captureScene(
  observed: Observed,
  query: GraphQuery & { map?: SharedMap },
): Promise<{ scene: Scene; focus: Detail }> {
  const { diagnosis, viewer } = observed;
  // No await until the graph has been read, so that all of it is of one moment.
  const focus = observed.detail(query.uid);
  const survey = surveyOf(diagnosis, viewer);
  const drawn = neighbourhood(diagnosis, query, viewer, survey.fetch);
  if (!drawn) throw new Problem(404, 'The object has just been deleted.');
  const map = query.map && captureMap(survey, query.map);
  const details = detailsOf(observed, drawn, map?.drawn);
  const diagnosed = new Set(details.flatMap(({ object }) => diagnosis.findingsOf(object.uid)));
  const seen = [...diagnosed].slice(0, MAX_FINDINGS).flatMap((found) => narrow(found, viewer.sees) ?? []);
  const findings = withoutFixes(seen.map(({ finding }) => finding));
  const members = seen.flatMap(({ affected, causes }) => [
    ...causes.map(({ object }) => object),
    ...affected,
  ]);
  const capturedAt = new Date(diagnosis.now()).toISOString();

  const telling = new Set([query.uid, focus.deletion?.causes[0]?.object.uid ?? query.uid]);
  const signals = (await Promise.all([...telling].map((uid) => observed.signals(uid)))).flatMap(
    (read) => read ?? [],
  );
  const coverage = await observed.coverage();
  const scene = {
    uid: query.uid,
    capturedAt,
    findings,
    neighbourhood: drawn,
    map,
    details,
    coverage,
    signals,
  };
  const listed = new Set(objectsOf(scene).map(({ uid }) => uid));
  const others = new Set(
    members.flatMap((member) => (viewer.sees(member) && !listed.has(member.uid) ? member.uid : [])),
  );
  const otherUids = others.size > 0 ? [...others].slice(0, MAX_OTHER_UIDS) : undefined;
  return { scene: await viewer.redact(sceneSchema, { ...scene, otherUids }), focus };
}

/** The list of dependents is cut, so its full count stands only if the reader sees all that are listed. */
export function detailFor({ sees }: Viewer, detail: Detail): Detail {
  const dependents = detail.dependents.filter(sees);
  const [uses, usedBy] = [detail.uses?.filter(sees), detail.usedBy?.filter(sees)];
  return {
    ...detail,
    uses,
    usesCount: uses?.length,
    usedBy,
    usedByCount: usedBy?.length,
    // These may have been read from objects that only the author sees.
    health: detail.health?.inherited ? undefined : detail.health,
    healthUnknown: detail.health?.inherited ?? detail.healthUnknown,
    manager: undefined,
    manages: undefined,
    dependents,
    dependentCount: dependents.length < detail.dependents.length ? dependents.length : detail.dependentCount,
    likelyOwners: detail.likelyOwners.filter(({ owner }) => sees(owner)),
  };
}

/** As much of a stored scene as a reader with other rights than its author's may see. */
export async function sceneFor(viewer: Viewer, scene: Scene): Promise<Scene> {
  const { coverage, signals } = scene;
  const relatives = scene.details.flatMap(({ dependents, likelyOwners, uses = [], usedBy = [] }) => [
    ...dependents,
    ...uses,
    ...usedBy,
    ...likelyOwners.map(({ owner }) => owner),
  ]);
  await viewer.review([
    ...objectsOf(scene),
    ...relatives,
    ...(scene.map?.witnesses ?? []),
    ...signals.map(({ object }) => eventsBeside(object)),
  ]);
  if (!viewer.restricted) return scene;
  return viewer.redact(sceneSchema, {
    ...scene,
    otherUids: undefined,
    map: scene.map?.witnesses.every(viewer.sees) ? scene.map : undefined,
    neighbourhood: hideNodes(scene.neighbourhood, viewer),
    details: scene.details
      .filter(({ object }) => viewer.sees(object))
      .map((detail) => detailFor(viewer, detail)),
    findings: scene.findings.flatMap(
      (finding) =>
        narrow({ finding, affected: finding.objects, causes: finding.causes }, viewer.sees)?.finding ?? [],
    ),
    signals: signals.filter(({ object }) => viewer.sees(object) && viewer.sees(eventsBeside(object))),
    coverage: {
      ...coverage,
      namespaces: undefined,
      // The API server's message may name an object in any namespace.
      gaps: coverage.gaps
        .filter(
          ({ groupKind, namespace }) => namespace === undefined || viewer.seesKind(groupKind, namespace),
        )
        .map((gap) => ({ ...gap, message: undefined })),
    },
  });
}

/** Whatever an action on this scene might have written to, each once. */
export function objectsOf({ neighbourhood: { nodes }, map, findings, details }: Scene): Ref[] {
  const causes = [...findings, ...details.flatMap(({ deletion }) => deletion ?? [])].flatMap(
    (holder) => holder.causes,
  );
  const refs = [
    ...nodes.flatMap((node) => ('object' in node ? node.object : 'members' in node ? node.members : [])),
    ...cardsOn(map?.drawn).map(({ object }) => object),
    ...findings.flatMap(({ objects }) => objects),
    ...causes.map(({ object }) => object),
  ];
  return [...new Map(refs.filter(({ uid }) => uid).map((ref) => [ref.uid, refOf(ref)])).values()];
}

export function focusOf({ details, uid }: Scene): Detail | undefined {
  return details.find(({ object }) => object.uid === uid);
}
