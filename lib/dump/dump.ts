import type { Change } from '@/lib/model/history/change';
import type { KindCoverage } from '@/lib/model/source/coverage';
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
  discovery: Discovery;
  coverage: KindCoverage[];
  /** Pods and EndpointSlices carry their facts here, unlike in a live graph. */
  records: ObjectRecord[];
  probes: (Omit<ProbeWant, 'type'> & { result: ProbeResult })[];
  /** A hold without a finalizer is for every finalizer of its object. */
  holds?: (Hold & { uid: string; finalizer?: string })[];
  history: Change[];
}
