#!/usr/bin/env node
import { existsSync } from 'node:fs';

const cli = new URL('../dist/cli.js', import.meta.url);
if (!existsSync(cli)) {
  console.error('Countersign has not been built yet. Run `npm run build` in its checkout.');
  process.exit(1);
}
await import(cli);
