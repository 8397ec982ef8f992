import type { NextConfig } from 'next';

const config: NextConfig = {
  output: 'standalone',
  // Without these, a lockfile in a folder above the checkout would move the output.
  outputFileTracingRoot: import.meta.dirname,
  turbopack: { root: import.meta.dirname },
  outputFileTracingExcludes: { '*': ['node_modules/sharp/**', 'node_modules/@img/**'] },
  images: { unoptimized: true },
  // `npm run check` does it, so that starting does not wait for it.
  typescript: { ignoreBuildErrors: true },
  poweredByHeader: false,
  agentRules: false,
  devIndicators: false,
};

export default config;
