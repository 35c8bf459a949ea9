// Next's standalone server, as plain files: `npm pack` would drop its symlinks.
import { cp, readFile, rm, writeFile } from 'node:fs/promises';
import { dirname, join, relative } from 'node:path';
import { execa } from 'execa';
import { glob } from 'tinyglobby';
import { recordBundled, sourcesOf } from './bundled';

const app = 'apps/console';
const built = join(app, '.next');
const standalone = join(built, 'standalone');
const outdir = '.build/console/console';

const unneeded = [
  // The console resizes no images, and sharp is large and made for one platform.
  /^node_modules\/(sharp|@img)$/,
  // The server loads it through a link in .next/node_modules, which becomes a copy.
  /^node_modules\/@prisma\/client$/,
  // Next takes all of pino's packages, their tests too.
  /^node_modules\/[^/]+\/(test|types|docs|fixtures|examples)$/,
  /\.(map|nft\.json)$/,
];

async function copyServer(): Promise<void> {
  for (const path of ['node_modules', built, join(app, 'package.json'), join(app, 'server.js')]) {
    await cp(join(standalone, path), join(outdir, path), {
      recursive: true,
      dereference: true,
      filter: (file) => !unneeded.some((pattern) => pattern.test(relative(standalone, file))),
    });
  }
  // Next writes the checkout's folder into its settings. The server runs in the app's folder.
  for (const path of [join(app, 'server.js'), join(built, 'required-server-files.json')]) {
    await rewrite(join(outdir, path), (text) => text.replaceAll(`"${process.cwd()}`, '"../..'));
  }
}

async function copyAssets(): Promise<void> {
  const assets = join(outdir, built, 'static');
  await cp(join(built, 'static'), assets, {
    recursive: true,
    filter: (file) => !file.endsWith('.map'),
  });
  for (const file of await glob('**/*.{js,css}', { cwd: assets, absolute: true })) {
    await rewrite(file, (text) => text.replace(/\n\/[/*]# sourceMappingURL=.*\s*$/, '\n'));
  }
}

async function rewrite(file: string, change: (text: string) => string): Promise<void> {
  await writeFile(file, change(await readFile(file, 'utf8')));
}

/** What was compiled into a chunk, for the server or the browser, and what was copied whole. */
async function bundledFiles(): Promise<string[]> {
  const files = await glob('node_modules/**', { cwd: outdir });
  const project = 'turbopack:///[project]/';
  for (const map of await glob(`${built}/{server,static}/**/*.map`)) {
    for (const source of sourcesOf(JSON.parse(await readFile(map, 'utf8'))).map(
      decodeURIComponent,
    )) {
      if (source.startsWith(project)) files.push(source.slice(project.length));
      else if (source.startsWith('.')) files.push(join(dirname(map), source));
    }
  }
  // Tailwind writes its own base styles into ours, where no map tells of them.
  return [...files, 'node_modules/tailwindcss'];
}

await execa({ cwd: app, preferLocal: true, stdio: 'inherit' })`next build`;
await rm(outdir, { recursive: true, force: true });
await copyServer();
await copyAssets();
await recordBundled('console', await bundledFiles());
