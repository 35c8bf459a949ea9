import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { type Page, readPage, root } from './pages';

const repositoryPath =
  /^(\.ci|activities|apps|docs|examples|prisma|scripts|test|workflows)\/[\w./-]*$/;

export function checkLink(target: string, page: Page): void {
  if (/^(https?|mailto):/.test(target)) return;
  const [file, anchor] = target.split('#');
  const path = file ? join(dirname(page.path), file) : page.path;
  requireFile(path);
  if (anchor === undefined) return;
  const { anchors } = file ? readPage(path) : page;
  if (!anchors.includes(anchor)) throw new Error(`${path} has no heading #${anchor}`);
}

/** Passes over a word that is no path into this repository, or has a placeholder in it. */
export function checkPath(word: string): void {
  if (repositoryPath.test(word) && !/NAME|NNNN/.test(word)) requireFile(word);
}

function requireFile(path: string): void {
  if (!existsSync(join(root, path))) throw new Error(`${path} does not exist`);
}
