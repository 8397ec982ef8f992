import { expect, test } from 'vitest';
import { callerOf } from './identity';

test('names get the prefixes that the cluster gives them', () => {
  const naming = { userPrefix: 'oidc:', groupPrefix: 'idp:', adminGroup: ['idp:sre'] };
  expect(callerOf({ user: 'tenant', groups: ['sre', 'dev', 'sre'] }, naming)).toEqual({
    identity: { user: 'oidc:tenant', groups: ['idp:dev', 'idp:sre'] },
    admin: true,
  });
  expect(callerOf({ user: 'tenant', groups: ['idp:sre'] }, naming).admin).toBe(false);
});

test.each(['system:admin', 'system:serviceaccount:a:b', ' system:admin', '', 'two\nlines'])(
  'the user %j is refused',
  (user) => expect(() => callerOf({ user, groups: [] }, {})).toThrow('reserved or malformed'),
);

test('system groups are dropped, however they come about', () => {
  const groups = ['system:masters', '\tsystem:masters', '', 'dev'];
  expect(callerOf({ user: 'tenant', groups }, {}).identity?.groups).toEqual(['dev']);
  expect(
    callerOf({ user: 'tenant', groups: [':masters'] }, { groupPrefix: 'system' }).identity?.groups,
  ).toEqual([]);
});
