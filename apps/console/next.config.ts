import { join } from 'node:path';
import type { NextConfig } from 'next';

const repositoryRoot = join(process.cwd(), '..', '..');

const config: NextConfig = {
  output: 'standalone',
  outputFileTracingRoot: repositoryRoot,
  // Read to learn whose code is bundled, and not shipped.
  productionBrowserSourceMaps: true,
  // No image is ever resized, so the package needs no native image library.
  images: { unoptimized: true },
  outputFileTracingExcludes: {
    '*': [
      '../../node_modules/sharp/**',
      '../../node_modules/@img/**',
      '../../node_modules/@next/safe-image-optimization*/**',
    ],
  },
  transpilePackages: ['@countersign/activities', '@countersign/prisma', '@countersign/workflows'],
  // The root `tsc` checks these files with the rest of the repository.
  typescript: { ignoreBuildErrors: true },
  experimental: { optimizePackageImports: ['radix-ui'], agentUpgrade: false },
  agentRules: false,
  poweredByHeader: false,
  headers: async () => [
    {
      source: '/:path*',
      headers: [
        // A sign-in link holds a code, which must not follow a click to another site.
        { key: 'Referrer-Policy', value: 'no-referrer' },
        { key: 'X-Content-Type-Options', value: 'nosniff' },
        { key: 'X-Frame-Options', value: 'DENY' },
        { key: 'Cross-Origin-Opener-Policy', value: 'same-origin' },
      ],
    },
  ],
};

export default config;
