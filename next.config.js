// JavaScript, since Next reads it at every start and would need its compiler for TypeScript.

/** @type {import('next').NextConfig} */
const config = {
  // Without these, a lockfile in a folder above the checkout would be taken for the project's root.
  outputFileTracingRoot: import.meta.dirname,
  turbopack: { root: import.meta.dirname },
  images: { unoptimized: true },
  // `npm run check` does it, so that starting does not wait for it.
  typescript: { ignoreBuildErrors: true },
  // Loading every route at once would hold up the first lists, and most are never asked for.
  experimental: { preloadEntriesOnStart: false },
  poweredByHeader: false,
  agentRules: false,
  devIndicators: false,
};

export default config;
