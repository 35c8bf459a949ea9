import { CountersignError, messageOf } from '@countersign/workflows/protocol/errors';
import picomatch from 'picomatch';
import { z } from 'zod';
import type { Bench, CheckoutTool } from '../../capability';
import { askClerk } from './clerk';
import { Cut, defineTool, outputCharacters, Path } from './define-tool';
import { placeToRead } from './place';

const searchMs = 10_000;

const Selection = z.strictObject({
  path: Path.default('.').describe('A folder or a file'),
  glob: z.string().min(1).max(200).optional(),
  skip: z.int().min(0).default(0),
});

const Listed = z.object({ files: z.array(z.string()), total: z.int(), cut: Cut });

const list = defineTool({
  name: 'list',
  readOnly: true,
  summary: "Lists the checkout's files, but for those that git ignores",
  tags: ['list', 'find', 'folder', 'directory', 'glob', 'repository'],
  requests: ['Which files are in this folder?', 'Find files by name'],
  input: Selection,
  example: { path: 'src', glob: '*.js' },
  output: Listed,
  run: (input, bench) => askClerk(bench, { verb: 'list', ...select(input, bench) }, Listed),
});

const Matched = z.object({
  matches: z.array(z.string()).describe('PATH:LINE:TEXT'),
  total: z.int(),
  cut: Cut,
});

const grep = defineTool({
  name: 'grep',
  readOnly: true,
  summary: "Finds the lines that match a pattern in the checkout's files",
  tags: ['grep', 'search', 'text', 'code', 'regex', 'repository'],
  requests: ['Where is this function used?', 'Search the code for a word'],
  input: Selection.extend({
    pattern: z.string().min(1).max(1000).describe('A JavaScript regular expression'),
    ignoreCase: z.boolean().default(false),
  }),
  example: { pattern: '\\bparseDate\\b', glob: '*.ts' },
  output: Matched,
  run({ pattern, ignoreCase, ...selection }, bench) {
    const search = { pattern: wellFormed(pattern), flags: ignoreCase ? 'i' : '' };
    return askClerk(bench, { verb: 'grep', ...search, ...select(selection, bench) }, Matched);
  },
});

const Lines = z.object({
  text: z.string(),
  from: z.int(),
  to: z.int(),
  lines: z.int().describe('In the whole file'),
  encoding: z.string().optional(),
  cut: Cut,
});

const read = defineTool({
  name: 'read',
  readOnly: true,
  summary: 'Reads a range of lines of a text file in the checkout, or of an attachment',
  tags: ['read', 'open', 'view', 'lines', 'attachment', 'code'],
  requests: ['Show lines 10 to 40 of this file', 'Read the attached notes'],
  input: z.strictObject({
    path: Path,
    from: z.int().min(1).default(1),
    to: z.int().min(1).optional(),
    column: z.int().min(1).default(1).describe('Where to start in the first line'),
  }),
  example: { path: 'src/date.js', from: 10, to: 40 },
  output: Lines,
  run({ path, ...range }, bench) {
    if (range.to !== undefined && range.to < range.from) {
      throw new CountersignError('invalid', '`to` is before `from`. Both are numbers of lines.');
    }
    const place = placeToRead(path, bench);
    return askClerk(bench, { verb: 'read', place, ...range, room: outputCharacters }, Lines);
  },
});

export const readingTools: CheckoutTool[] = [list, grep, read];

function select({ path, glob, skip }: z.infer<typeof Selection>, bench: Bench): object {
  return {
    place: placeToRead(path, bench),
    glob: glob && picomatch.makeRe(glob, { dot: true, windows: false }).source,
    skip,
    room: outputCharacters,
    timeoutMs: searchMs,
  };
}

/** A pattern is only parsed here. It runs in the sandbox, where it can be ended. */
function wellFormed(pattern: string): string {
  try {
    return new RegExp(pattern).source;
  } catch (error) {
    const mend = 'Put a backslash before any bracket that is meant literally.';
    throw new CountersignError('invalid', `${messageOf(error)}. ${mend}`);
  }
}
