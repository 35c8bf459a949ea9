import { dirname, resolve } from 'node:path';
import type { Problem } from '@countersign/activities/documents/problem';
import {
  definedTwice,
  type Found,
  type Placed,
  readText,
} from '@countersign/activities/documents/read-text';
import { decode, likelyEncoding } from '@countersign/activities/sources/formats/decode';
import type { Definition } from '@countersign/workflows/protocol/definitions';
import { CountersignError } from '@countersign/workflows/protocol/errors';
import type { GoalFile } from '@countersign/workflows/protocol/goal';
import { limits } from '@countersign/workflows/protocol/limits';
import { visibleText } from '@countersign/workflows/rules/visible-text';
import { note } from '../output';
import { decodeText } from './decode-text';
import { describeProblem, refuseProblems } from './problem';
import { readBytes } from './read-bytes';

/** A checked document, and where it came from. */
export interface Sourced<Value> extends Placed<Value> {
  /** What its paths are relative to. */
  folder: string;
}

export interface Documents {
  definitions: Sourced<Definition>[];
  goals: Sourced<GoalFile>[];
}

/** Every document of every file, or an error that lists every problem in them. */
export async function readDocuments(files: string[]): Promise<Documents> {
  const documents: Documents = { definitions: [], goals: [] };
  const problems: Problem[] = [];
  for (const file of new Set(files)) {
    const folder = dirname(resolve(file));
    for (const item of await readOne(file)) {
      if ('message' in item) problems.push(item);
      else if (item.value.kind === 'goal')
        documents.goals.push({ ...item, value: item.value, folder });
      else documents.definitions.push({ ...item, value: item.value, folder });
    }
  }
  refuseProblems([...problems, ...definedTwice(documents.definitions)]);
  return documents;
}

async function readOne(path: string): Promise<Found[]> {
  const file = path === '-' ? 'standard input' : path;
  let bytes: Buffer;
  try {
    bytes = await readBytes(path, limits.definitionFileBytes);
  } catch (error) {
    if (!(error instanceof CountersignError)) throw error;
    return [
      { file, message: error.message, ...(error.code === 'too_large' && { code: error.code }) },
    ];
  }
  const decoded = decodeText(bytes);
  if ('text' in decoded) return readText(file, decoded.text);
  const { line, problem } = decoded;
  const encoding = likelyEncoding(bytes);
  if (/^utf/.test(encoding) || bytes.includes(0)) return [{ file, line, message: problem }];
  // The bytes of an older code page do not say which one it is, so the guess is told.
  const message = `This is not UTF-8, and was read as ${encoding}. If that is wrong, save the file as UTF-8`;
  note(`Warning: ${visibleText(describeProblem({ file, line, message }))}`);
  return readText(file, decode(bytes, encoding));
}

/** The one Goal that `run` and `goal submit` take from a file. */
export function onlyGoal(file: string, { goals }: Documents): Sourced<GoalFile> {
  const [goal, second] = goals;
  if (second) {
    const message = 'This is a second Goal. Give each Goal a file of its own';
    refuseProblems([{ ...second.place(['kind']), message }]);
  }
  if (goal) return goal;
  throw new CountersignError(
    'invalid',
    `${file} holds no Goal. Add a document with \`kind: goal\` and a title, ` +
      `or store its definitions with: countersign apply ${file}`,
  );
}
