import { randomBytes } from 'node:crypto';
import type { IncomingMessage, ServerResponse } from 'node:http';

const IS_PRODUCTION = process.env.NODE_ENV === 'production';

function policyWith(nonce: string): string {
  return [
    "default-src 'self'",
    // React rebuilds server stack traces with eval while developing.
    `script-src 'self' 'nonce-${nonce}'${IS_PRODUCTION ? '' : " 'unsafe-eval'"}`,
    // Cytoscape and the dialogs set styles inline.
    "style-src 'self' 'unsafe-inline'",
    "img-src 'self' data: blob:",
    "font-src 'self' data:",
    "object-src 'none'",
    "base-uri 'none'",
    "form-action 'self'",
    "frame-ancestors 'none'",
  ].join('; ');
}

export function setSecurityHeaders(request: IncomingMessage, response: ServerResponse): void {
  const policy = policyWith(randomBytes(16).toString('base64'));
  // Next takes the nonce for its own scripts from the request.
  request.headers['content-security-policy'] = policy;
  response.setHeader('content-security-policy', policy);
  response.setHeader('x-frame-options', 'DENY');
  response.setHeader('x-content-type-options', 'nosniff');
  // Under `no-referrer` our own forms would post with `Origin: null`.
  response.setHeader('referrer-policy', 'same-origin');
  response.setHeader('cross-origin-opener-policy', 'same-origin');
  response.setHeader('cross-origin-resource-policy', 'same-origin');
}
