// Makes dist/ exactly what the source builds. npm runs this before it packs the checkout and,
// with --unless-built, whenever it installs it: from a git URL, by `npm link` or for `npx`.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { allParts, build, install, root } from './set-up.mjs';

const isBuilt = existsSync(join(root, 'dist', 'THIRD-PARTY-NOTICES.txt'));
if (!(isBuilt && process.argv.includes('--unless-built'))) {
  await install();
  await build(allParts, { keepsOldFiles: false });
}
