import { slots } from '@/lib/async/slots';
import { Turns } from '@/lib/async/turns';

/** Pages and other large answers, of every cluster, would stall the event loop where they arrive together. */
export const pageTurns = new Turns();

/**
 * For all clusters, since a page takes a megabyte or more while it is read. It is taken once the answer has begun, so a
 * cluster that is slow to answer holds none, and one that is slow to send soon gives up its place.
 */
export const inPageSlot = slots(2, 100);
