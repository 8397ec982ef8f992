/** What the API server's `--oidc-*` flags put before a user's name by default, and Ownerscope does not. */
export function missingPrefix(settings: {
  oidcIssuer?: string;
  oidcUsernameClaim: string;
  userPrefix?: string;
}): string | undefined {
  const { oidcIssuer, oidcUsernameClaim, userPrefix } = settings;
  return oidcIssuer && oidcUsernameClaim !== 'email' && userPrefix === undefined
    ? `${oidcIssuer}#`
    : undefined;
}

export function prefixAdvice(prefix: string): string {
  return (
    `By default an API server puts “${prefix}” before such a user’s name, and Ownerscope puts nothing. ` +
    `If this one does, start Ownerscope with --user-prefix '${prefix}'; if not, with --user-prefix ''.`
  );
}
