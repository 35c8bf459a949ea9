import { dirname, resolve } from 'node:path';
import type { Problem } from '@countersign/activities/documents/problem';
import {
  definedTwice,
  type Found,
  type Placed,
  readText,
} from '@countersign/activities/documents/read-text';
import type { Definition } from '@countersign/workflows/protocol/definitions';
import { CountersignError } from '@countersign/workflows/protocol/errors';
import type { GoalFile } from '@countersign/workflows/protocol/goal';
import { limits } from '@countersign/workflows/protocol/limits';
import { decodeText } from './decode-text';
import { refuseProblems } from './problem';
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
  if ('problem' in decoded) return [{ file, line: decoded.line, message: decoded.problem }];
  return readText(file, decoded.text);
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
