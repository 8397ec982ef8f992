import { z } from 'zod';
import { goalSchema, runbookSchema, runReportSchema, runRequestSchema } from '@/lib/model/actions/runbook';
import { RESULT_LINES } from './actions';
import { endpoint } from './endpoint';

export const runbookEndpoint = endpoint({
  method: 'POST',
  path: '/api/v1/clusters/{name}/runbooks',
  summary: 'Work out the steps that finish a deletion, or uninstall a controller safely, writing nothing',
  body: z.object({ goal: goalSchema }),
  response: runbookSchema,
});

export const runEndpoint = endpoint({
  method: 'POST',
  path: '/api/v1/clusters/{name}/runbooks/run',
  summary: `Run a reviewed runbook. With \`Accept: ${RESULT_LINES}\` its progress is streamed. Closing the connection cancels the rest`,
  body: runRequestSchema,
  response: runReportSchema,
});
