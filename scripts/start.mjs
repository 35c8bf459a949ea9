import { join } from 'node:path';
import { build, install, root, run } from './set-up.mjs';

await install();
await build();
const up = [join(root, 'dist', 'cli.js'), 'up', '--example', ...process.argv.slice(2)];
process.exitCode = await run(process.execPath, up);
