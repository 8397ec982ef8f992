import type { Steps } from '@/lib/async/steps';
import { fields } from '@/lib/kube/connect/json';
import { isProblem, Problem } from '@/lib/model/errors/problem';
import { INCIDENT_FORMAT } from '@/lib/model/history/incident';
import { API_SERVICE, CRD } from '@/lib/model/objects/kinds';
import type { ObjectRecord } from '@/lib/model/objects/record';
import { describeOmission } from '@/lib/model/source/dump-report';
import type { Dump } from './dump';
import type { DumpFile } from './files';
import { Inventory } from './inventory';
import type { Budget } from './limits';
import { listedCoverage, wholeCoverage } from './listed-coverage';
import type { Omissions } from './omissions';
import { REFUSAL, textFormOf } from './other-forms';
import { isOwnFormat, parseOwnFormat } from './own-format';
import { readDocuments } from './parse/documents';
import { plainText } from './parse/plain-text';
import { PathHints } from './path-hints';
import { discoveryOf } from './served-kinds';

const LOOKS_SAVED =
  /\b(?:api_?[vV]ersion|resourceVersion|creationTimestamp|ownerReferences|groupVersion|uid)["']? *:|"items": ?\[|"ownerscope-dump"|^\s*\[\s*\]\s*$/;
const HAS_UID = /\buid["']? *:[\s"]/;

function dumpOf(inventory: Inventory, records: ObjectRecord[], omissions: Omissions): Dump {
  const { listings, spoiltKinds, definedKinds, resourceLists, signals, clock } = inventory;
  const evidence = { records, listings, spoiltKinds };
  const [discovery, wholeDiscovery] = [false, true].map((isWhole) => {
    const hasRegistry = [API_SERVICE, CRD].every(
      (kind) =>
        !spoiltKinds.has(kind) && (isWhole || listings.some(({ namespaces }) => namespaces.has(kind))),
    );
    return discoveryOf({ records, definedKinds, resourceLists, hasRegistry });
  }) as [Dump['discovery'], Dump['discovery']];
  return {
    capturedAt: clock.newest,
    isTimeInferred: true,
    isUndated: !clock.isDated,
    discovery,
    coverage: listedCoverage(discovery.kinds, evidence),
    ifWhole: {
      discovery: wholeDiscovery,
      coverage: wholeCoverage(wholeDiscovery.kinds, evidence),
      obstacle: omissions.blinding,
    },
    records,
    probes: [],
    holds: signals.holdsOf(records, clock.newest),
    history: [],
  };
}

/** Makes one dump of the files that it is given. */
export class DumpBuilder {
  private readonly inventory: Inventory;
  private readonly own: { path: string; dump: Dump }[] = [];

  constructor(
    private readonly budget: Budget,
    private readonly omissions: Omissions,
  ) {
    this.inventory = new Inventory(budget, omissions);
  }

  /** A broken file is an error, unless it has nothing to do with Kubernetes. */
  *add(file: DumpFile): Steps {
    const { path, isNamed } = file;
    const text = this.textOf(file);
    if (text === undefined) return;
    if (REFUSAL.test(text))
      this.omissions.blinding ??= { unit: 'line', count: 1, why: 'a refusal that kubectl printed', path };
    const form = HAS_UID.test(text) ? undefined : textFormOf(text);
    if (form !== undefined || !(isNamed ? /\S/ : LOOKS_SAVED).test(text)) {
      this.omissions.add('file', form ?? (/\S/.test(text) ? 'no saved objects' : 'empty'), path);
      return;
    }
    const hints = new PathHints(path);
    const strayLines = yield* readDocuments(text, path, this.budget, (document) =>
      this.addDocument(document, hints, isNamed),
    );
    if (strayLines > 0) this.omissions.add('line', 'text that is neither JSON nor YAML', path, strayLines);
  }

  finish(name: string): Dump {
    const { inventory, omissions } = this;
    const records = inventory.finish();
    const [first, second] = this.own;
    if (first && (second || records.length > 0)) {
      const beside = second ? second.path : 'other saved objects';
      throw new Problem(
        422,
        `${name} holds ${first.path} and ${beside}, which are separate dumps. Open one of them.`,
      );
    }
    if (!first && records.length === 0) {
      const reasons = omissions.all.map((omission) =>
        describeOmission({ ...omission, path: omission.path === name ? undefined : omission.path }),
      );
      const why = reasons.map((reason) => ` ${reason}`).join('');
      throw new Problem(
        422,
        `${name} has no Kubernetes objects that can be read.${why} Save the output of \`kubectl get … -o json\`, or of \`ownerscope dump\`.`,
      );
    }
    const dump = first?.dump ?? dumpOf(inventory, records, omissions);
    this.budget.count('kinds', dump.discovery.kinds.length);
    return { ...dump, passedOver: omissions.all, weight: this.budget.keptBytes };
  }

  private textOf({ bytes, path, isNamed }: DumpFile): string | undefined {
    try {
      return plainText(bytes, path);
    } catch (error) {
      if (isNamed || !isProblem(error)) throw error;
      this.omissions.addBlinding('file', 'neither UTF-8 nor UTF-16 with a byte order mark', path);
      return undefined;
    }
  }

  private *addDocument(document: unknown, hints: PathHints, isNamed: boolean): Steps {
    const { path } = hints;
    if (isOwnFormat(document))
      this.own.push({ path, dump: yield* parseOwnFormat(document, path, this.budget) });
    else if (isNamed && fields(document).format === INCIDENT_FORMAT)
      throw new Problem(422, `${path} is an incident, not a dump. Import it on the Incidents page.`);
    else yield* this.inventory.add(document, hints);
  }
}
