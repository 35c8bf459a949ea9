import { z } from 'zod';
import type { CheckoutTool } from '../../capability';
import { askClerk } from './clerk';
import { defineTool, Path } from './define-tool';
import { placeToWrite } from './place';

/** The mark lets the plan check refuse a path before any step has run. */
const Writable = Path.meta({ 'x-scope': 'write' });

const Replaced = z.object({ replaced: z.int() });
const Written = z.object({ created: z.boolean() });
const Touched = z.object({ path: z.string() });

const edit = defineTool({
  name: 'edit',
  readOnly: false,
  summary: 'Replaces exact text in a file of the checkout',
  tags: ['edit', 'replace', 'change', 'fix', 'rename', 'code'],
  requests: ['Change this line', 'Rename a variable in a file'],
  preconditions: ['`old` occurs exactly `count` times'],
  input: z.strictObject({
    path: Writable,
    old: z.string().min(1).max(20_000),
    new: z.string(),
    count: z.int().min(1).default(1),
  }),
  example: { path: 'src/sum.js', old: 'a - b', new: 'a + b' },
  output: Replaced,
  run({ path, old, new: replacement, count }, bench) {
    const place = placeToWrite(path, bench);
    return askClerk(bench, { verb: 'edit', place, old, replacement, count }, Replaced);
  },
});

const write = defineTool({
  name: 'write',
  readOnly: false,
  summary: 'Writes a whole text file in the checkout, and makes its folders',
  tags: ['write', 'create', 'new', 'add', 'code'],
  requests: ['Create a new file', 'Write the report'],
  input: z.strictObject({
    path: Writable,
    text: z.string(),
    overwrite: z.boolean().default(false),
  }),
  example: { path: 'docs/notes.md', text: '# Notes\n' },
  output: Written,
  run: ({ path, ...content }, bench) =>
    askClerk(bench, { verb: 'write', place: placeToWrite(path, bench), ...content }, Written),
});

const move = defineTool({
  name: 'move',
  readOnly: false,
  summary: 'Moves or renames one file in the checkout',
  tags: ['move', 'rename'],
  requests: ['Rename this file', 'Move a file to another folder'],
  preconditions: ['Nothing is at `to`'],
  input: z.strictObject({ from: Writable, to: Writable }),
  example: { from: 'src/old.js', to: 'lib/new.js' },
  output: Touched,
  run({ from, to }, bench) {
    const [place, target] = [placeToWrite(from, bench), placeToWrite(to, bench)];
    return askClerk(bench, { verb: 'move', place, target }, Touched);
  },
});

const remove = defineTool({
  name: 'delete',
  readOnly: false,
  summary: 'Deletes one file in the checkout',
  tags: ['delete', 'remove'],
  requests: ['Remove this unused file'],
  input: z.strictObject({ path: Writable }),
  example: { path: 'src/unused.js' },
  output: Touched,
  run: ({ path }, bench) =>
    askClerk(bench, { verb: 'delete', place: placeToWrite(path, bench) }, Touched),
});

export const writingTools: CheckoutTool[] = [edit, write, move, remove];
