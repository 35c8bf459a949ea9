import { allParts, build, install } from './set-up.mjs';

const parts = process.argv.slice(2);
await install();
await build(parts.length > 0 ? parts : allParts);
