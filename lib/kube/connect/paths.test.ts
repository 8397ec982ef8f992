import { expect, it } from 'vitest';
import { collectionPath, holdsValues, objectPath } from './paths';

const SECRETS = { apiVersion: 'v1', plural: 'secrets', namespaced: true };
const ROLES = { apiVersion: 'rbac.authorization.k8s.io/v1', plural: 'clusterroles', namespaced: false };

it('keeps a name to one segment', () => {
  expect(objectPath(ROLES, { namespace: 'ignored', name: 'system:a/b?c' })).toBe(
    '/apis/rbac.authorization.k8s.io/v1/clusterroles/system%3Aa%2Fb%3Fc',
  );
});

it('never gives a collection for one object', () => {
  for (const name of ['', '.', '..']) expect(() => objectPath(ROLES, { name })).toThrow('not a valid');
  expect(() => objectPath(SECRETS, { name: 'a' })).toThrow('not a valid');
});

it('knows the paths of Secrets from a namespace of that name', () => {
  expect(holdsValues(collectionPath(SECRETS))).toBe(true);
  expect(holdsValues(objectPath(SECRETS, { namespace: 'a', name: 'b' }))).toBe(true);
  expect(holdsValues('/api/v1/namespaces/secrets')).toBe(false);
  expect(holdsValues('/api/v1/namespaces/secrets/pods')).toBe(false);
});
