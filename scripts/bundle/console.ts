// Next's standalone server, as plain files: `npm pack` would drop its symlinks.
import { existsSync } from 'node:fs';
import { cp, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { execa } from 'execa';

const app = 'apps/console';
const outdir = '.build/console/console';

await execa({ cwd: app, preferLocal: true, stdio: 'inherit' })`next build`;

await rm(outdir, { recursive: true, force: true });
await cp(join(app, '.next/standalone'), outdir, {
  recursive: true,
  dereference: true,
  // The console resizes no images, and sharp is large and made for one platform.
  // Next's tracing also sweeps up source files, which the server never reads.
  filter: (path) => !/\/node_modules\/(sharp|@img)$|\.tsx?$/.test(path),
});
for (const assets of [join(app, '.next/static'), join(app, 'public')]) {
  if (existsSync(assets)) await cp(assets, join(outdir, assets), { recursive: true });
}
