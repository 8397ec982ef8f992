import type { Change } from '@/lib/model/history/change';
import type { KindCoverage } from '@/lib/model/source/coverage';
import type { Omission } from '@/lib/model/source/dump-report';
import type { Hold } from '@/lib/model/diagnosis/hold';
import type { Discovery } from '@/lib/model/objects/kinds';
import type { ObjectRecord } from '@/lib/model/objects/record';
import type { ProbeResult, ProbeWant } from '@/lib/model/source/source';

/** A cluster at one moment, with what is known about how much of it is there. It never holds a Secret's value. */
export interface Dump {
  /** The context that it was taken from, if it says. */
  cluster?: string;
  /** The dump's clock, in milliseconds. */
  capturedAt: number;
  /** The files did not say when they were saved, so `capturedAt` is the newest timestamp in them. */
  isTimeInferred?: boolean;
  /** No heartbeat is among them either, so they may have been saved any time after `capturedAt`. */
  isUndated?: boolean;
  discovery: Discovery;
  coverage: KindCoverage[];
  /** What takes the place of those two if the user declares it whole, unless `obstacle` shows that it is not. */
  ifWhole?: { discovery: Discovery; coverage: KindCoverage[]; obstacle?: Omission };
  isWhole?: boolean;
  /** What the files held besides. */
  passedOver?: Omission[];
  /** About how many bytes of memory it takes, if it was read from files. */
  weight?: number;
  /** Pods and EndpointSlices carry their facts here, unlike in a live graph. */
  records: ObjectRecord[];
  probes: (Omit<ProbeWant, 'type'> & { result: ProbeResult })[];
  /** A hold without a finalizer is for every finalizer of its object. */
  holds?: (Hold & { uid: string; finalizer?: string })[];
  history: Change[];
}
