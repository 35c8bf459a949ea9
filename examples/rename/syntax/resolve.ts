import { dirname, join } from 'node:path';
import { z } from 'zod';
import { sourceFiles } from '../checkout';

/** The file that a specifier names, from the file that holds it. */
export type Resolve = (importer: string, specifier: string) => string | undefined;

const Package = z.object({
  name: z.string().optional(),
  main: z.string().optional(),
  exports: z.string().optional().catch(undefined),
});

/** Knows relative paths, the repository's own packages, and aliases such as `@/` and `~/`. */
export function createResolver(paths: string[], manifests: Map<string, string>): Resolve {
  const known = new Set(paths);
  const byStem = new Map(paths.map((path) => [path.replace(sourceFiles, ''), path]));
  const packages = [...manifests].map(([path, text]) => ({
    folder: dirname(path),
    ...readPackage(text),
  }));

  // TypeScript imports `./a.js` and means `./a.ts`.
  const fileAt = (path: string): string | undefined =>
    known.has(path) ? path : byStem.get(path.replace(sourceFiles, ''));

  function moduleAt(path: string): string | undefined {
    const own = packages.find(({ folder }) => folder === path);
    const entries = [own?.exports ?? own?.main ?? 'index', 'index', 'src/index'];
    return [path, ...entries.map((entry) => join(path, entry))].map(fileAt).find(Boolean);
  }

  return (importer, specifier) => {
    if (specifier.startsWith('.')) return moduleAt(join(dirname(importer), specifier, '.'));
    const own = packages.find(({ name }) => name && `${specifier}/`.startsWith(`${name}/`));
    if (own?.name) return moduleAt(join(own.folder, specifier.slice(own.name.length), '.'));
    const aliased = /^(?:[@~]\/|#\/?|(?=src\/))(.+)/.exec(specifier)?.[1];
    if (!aliased) return undefined;
    const around = packages
      .map(({ folder }) => folder)
      .filter((at) => importer.startsWith(`${at}/`));
    return [...around, '.']
      .flatMap((root) => [join(root, 'src', aliased), join(root, aliased)])
      .map(moduleAt)
      .find(Boolean);
  };
}

function readPackage(text: string): z.infer<typeof Package> {
  try {
    return Package.parse(JSON.parse(text));
  } catch {
    return {};
  }
}
