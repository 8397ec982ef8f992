import { z } from 'zod';
import { actionSchema } from '@/lib/model/actions/action';
import { actionRequestSchema, planSchema, rehearsalSchema, resultSchema } from '@/lib/model/actions/plan';
import { endpoint } from './endpoint';

/** Ask for this in `Accept` to get each result as a line of its own, as soon as it is known. */
export const RESULT_LINES = 'application/x-ndjson';

/** On such an answer: the `batch` of its audit entries, which tell of the writes that finish after it is closed. */
export const BATCH_HEADER = 'ownerscope-batch';

export const planEndpoint = endpoint({
  method: 'POST',
  path: '/api/v1/clusters/{name}/plans',
  summary: 'Check an action and forecast what follows from it, writing nothing',
  body: z.object({ action: actionSchema }),
  response: planSchema,
});

export const actionEndpoint = endpoint({
  method: 'POST',
  path: '/api/v1/clusters/{name}/actions',
  summary: `Perform a planned action. With \`Accept: ${RESULT_LINES}\` results are streamed, and closing the stream cancels the rest`,
  body: actionRequestSchema,
  response: z.object({ results: z.array(resultSchema) }),
});

export const rehearsalEndpoint = endpoint({
  method: 'GET',
  path: '/api/v1/clusters/{name}/rehearsal',
  summary: 'List the actions that have been rehearsed on a dump',
  response: rehearsalSchema,
});

export const resetRehearsalEndpoint = endpoint({
  method: 'DELETE',
  path: '/api/v1/clusters/{name}/rehearsal',
  summary: 'Take back every rehearsed action, to show the dump as it was',
  response: rehearsalSchema,
});

export const ACTION_ENDPOINTS = [planEndpoint, actionEndpoint, rehearsalEndpoint, resetRehearsalEndpoint];
