import type { NodePath } from '@babel/traverse';
import type { Names } from '../turn';
import { wordPattern } from '../words';
import type { Module } from './modules';

/** Text is spliced, and never printed from the tree, so that the formatting stays. */
export interface Edit {
  start: number;
  length: number;
  text: string;
}

export function referenceEdits(references: NodePath[], { from, to }: Names): Edit[] {
  return references.map((reference) => {
    const { key, node, parent } = reference;
    // In `{ Name }` the key is data, and stays, unless it is the name of the export.
    const shorthand = key === 'value' && parent.type === 'ObjectProperty' && parent.shorthand;
    const keyStays = shorthand && !references.includes(reference.getSibling('key'));
    return { start: node.start ?? 0, length: from.length, text: keyStays ? `${from}: ${to}` : to };
  });
}

export function commentEdits({ comments }: Module, { from, to }: Names): Edit[] {
  const word = wordPattern(from);
  return comments.flatMap(({ start = 0, value }) =>
    [...value.matchAll(word)].map(({ index }) => ({
      start: start + '//'.length + index,
      length: from.length,
      text: to,
    })),
  );
}

export function applyEdits(text: string, edits: Edit[]): string {
  // `import { Name }` is two identifiers in one place.
  const distinct = new Map(edits.map((edit) => [edit.start, edit]));
  return [...distinct.values()]
    .sort((a, b) => b.start - a.start)
    .reduce(
      (rest, edit) => rest.slice(0, edit.start) + edit.text + rest.slice(edit.start + edit.length),
      text,
    );
}
