import { delimiter, join } from 'node:path';
import { build, install, root, run } from './set-up.mjs';

await install();
await build();
const up = [join(root, 'dist', 'cli.js'), 'up', '--example', ...process.argv.slice(2)];
// npm puts this checkout's tools on the PATH, where a Goal's checks would find them.
const folders = process.env.PATH.split(delimiter);
const PATH = folders.filter((folder) => !/(node_modules\/\.|node-gyp-)bin$/.test(folder));
process.exitCode = await run(process.execPath, up, { env: { PATH: PATH.join(delimiter) } });
