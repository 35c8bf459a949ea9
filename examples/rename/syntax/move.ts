import { existsSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import type { Names } from '../turn';
import type { Edit } from './edits';
import type { Module } from './modules';
import type { Subject } from './references';

/** A file's new path, and its name before the first dot as it was and as it will be. */
export interface Move extends Names {
  path: string;
}

const spellings: ((name: string) => string)[] = [
  (name) => name,
  (name) => name.charAt(0).toLowerCase() + name.slice(1),
  (name) => wordsOf(name).join('-'),
  (name) => wordsOf(name).join('_'),
];

function wordsOf(name: string): string[] {
  return name
    .split(/(?<=[a-z\d])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])/)
    .map((word) => word.toLowerCase());
}

/** `user-manager.js` becomes `account-service.js`, unless a package.json names the file. */
export function planMove(home: string, { from, to }: Names, manifests: string[]): Move | null {
  const name = basename(home);
  const spell = spellings.find((spelling) => name.startsWith(`${spelling(from)}.`));
  if (!spell || manifests.some((text) => text.includes(name))) return null;
  const path = join(dirname(home), spell(to) + name.slice(spell(from).length));
  return existsSync(path) ? null : { from: spell(from), to: spell(to), path };
}

export function specifierEdits(module: Module, subject: Subject, { from, to }: Move): Edit[] {
  return module.specifiers
    .map(({ node }) => node)
    .filter(({ value }) => subject.resolve(module.path, value) === subject.home)
    .filter(({ value }) => basename(value).split('.')[0] === from)
    .map(({ start, value }) => ({
      start: (start ?? 0) + "'".length + value.lastIndexOf('/') + 1,
      length: from.length,
      text: to,
    }));
}
