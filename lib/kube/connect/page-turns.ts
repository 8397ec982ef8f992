import { Turns } from '@/lib/async/turns';

/** Pages and other large answers, of every cluster, would stall the event loop where they arrive together. */
export const pageTurns = new Turns();
