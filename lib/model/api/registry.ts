import { acceptEndpoint, withdrawEndpoint } from './acceptances';
import { ACTION_ENDPOINTS } from './actions';
import { auditEndpoint } from './audit';
import { clusterEndpoint, clustersEndpoint } from './clusters';
import { declareDumpEndpoint, uploadDumpEndpoint } from './dumps';
import type { Endpoint } from './endpoint';
import { findingsEndpoint, headlinesEndpoint } from './findings';
import { fleetEndpoint } from './fleet';
import { HISTORY_ENDPOINTS } from './history';
import { INCIDENT_ENDPOINTS } from './incidents';
import { manifestEndpoint, savedManifestsEndpoint } from './manifests';
import { objectEndpoint, signalsEndpoint } from './objects';
import { openApiEndpoint } from './openapi';
import { runbookEndpoint, runEndpoint } from './runbooks';
import { sessionEndpoint } from './session';
import { streamEndpoint } from './stream';
import { SUMMARY_ENDPOINTS } from './summaries';
import { VIEW_ENDPOINTS } from './views';

/** Every endpoint, for the OpenAPI document and for tests that must miss none. */
export const ENDPOINTS: readonly Endpoint[] = [
  openApiEndpoint,
  sessionEndpoint,
  clustersEndpoint,
  clusterEndpoint,
  fleetEndpoint,
  findingsEndpoint,
  headlinesEndpoint,
  acceptEndpoint,
  withdrawEndpoint,
  objectEndpoint,
  signalsEndpoint,
  manifestEndpoint,
  streamEndpoint,
  ...VIEW_ENDPOINTS,
  ...SUMMARY_ENDPOINTS,
  ...HISTORY_ENDPOINTS,
  ...ACTION_ENDPOINTS,
  runbookEndpoint,
  runEndpoint,
  ...INCIDENT_ENDPOINTS,
  auditEndpoint,
  savedManifestsEndpoint,
  uploadDumpEndpoint,
  declareDumpEndpoint,
];
