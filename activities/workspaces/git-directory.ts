import { mkdir, readFile, stat, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Git } from './git';
import type { ObjectFormat } from './objects';
import { together } from './together';

const folders = ['info', 'objects/info', 'objects/pack', 'refs/heads', 'refs/tags'];
const attributes = '* -text !eol !filter -ident !working-tree-encoding !diff\n';

/** `git init` tries out what a file system can do, so its findings are kept for each. */
const configs = new Map<string, string>();

/** Makes a git directory with no hooks, in which a tree's own attributes change no byte. */
export async function initGitDirectory(
  git: Git,
  directory: string,
  format: ObjectFormat,
): Promise<Git> {
  const inside = (name: string): string => join(/* turbopackIgnore: true */ directory, name);
  await together(folders.map((name) => mkdir(inside(name), { recursive: true })));
  const key = `${(await stat(directory)).dev} ${format}`;
  const config = configs.get(key) ?? (await configFor(git, directory, format));
  configs.set(key, config);
  const files = { config, HEAD: 'ref: refs/heads/main\n', 'info/attributes': attributes };
  await together(Object.entries(files).map(([name, text]) => writeFile(inside(name), text)));
  return git.with({ GIT_DIR: directory });
}

async function configFor(git: Git, directory: string, format: ObjectFormat): Promise<string> {
  const options = ['--quiet', '--bare', '--template=', `--object-format=${format}`];
  await git.bytes(['init', ...options, directory], { env: { GIT_DEFAULT_REF_FORMAT: 'files' } });
  return readFile(join(directory, 'config'), 'utf8');
}
