import { dirname, resolve } from 'node:path';
import type { Definition } from '@countersign/workflows/protocol/definitions';
import { CountersignError } from '@countersign/workflows/protocol/errors';
import type { GoalFile } from '@countersign/workflows/protocol/goal';
import { limits } from '@countersign/workflows/protocol/limits';
import { isScalar, isSeq } from 'yaml';
import { checkDocument } from './check-document';
import { decodeText } from './decode-text';
import { parseYaml, type YamlDocument } from './parse-yaml';
import { tracesOfPasting } from './pasted-text';
import { type FieldPath, type Problem, refuseProblems } from './problem';
import { readBytes } from './read-bytes';

/** A checked document, and where it came from. */
export interface Sourced<Value> {
  value: Value;
  /** What its paths are relative to. */
  folder: string;
  /** Where a field was written. */
  place(field: FieldPath): Pick<Problem, 'file' | 'line' | 'field'>;
}

export interface Documents {
  definitions: Sourced<Definition>[];
  goals: Sourced<GoalFile>[];
}

type Found = Sourced<GoalFile | Definition> | Problem;

// Finding a line takes a search, and more than this helps nobody.
const mostFindings = 200;

/** Every document of every file, or an error that lists every problem in them. */
export async function readDocuments(files: string[]): Promise<Documents> {
  const found: Found[][] = [];
  for (const file of new Set(files)) found.push(await readOne(file));
  const documents: Documents = { definitions: [], goals: [] };
  const problems: Problem[] = [];
  for (const item of found.flat()) {
    if ('message' in item) problems.push(item);
    else if (item.value.kind === 'goal') documents.goals.push({ ...item, value: item.value });
    else documents.definitions.push({ ...item, value: item.value });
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
  const { documents, problems } = parseYaml(file, decoded.text);
  const folder = dirname(resolve(path));
  const found = [...problems, ...documents.flatMap((document) => check(document, file, folder))];
  if (found.length === 0) {
    return [
      { file, message: 'This file is empty. Write a document with a `kind`, such as `kind: goal`' },
    ];
  }
  // Inside a brief such text is at home, so it is named only where it lies on a line at fault.
  const faulty = found.flatMap((item) => ('message' in item ? [item.line] : []));
  const traces = tracesOfPasting(file, decoded.text).filter(({ line }) => faulty.includes(line));
  if (traces.length > 0) return traces;
  const lineOf = (item: Found): number => ('message' in item ? item : item.place([])).line ?? 0;
  return found.sort((a, b) => lineOf(a) - lineOf(b));
}

/** A list at the top, as JSON and `get --json` have it, holds several documents. */
function check({ document, lineOf }: YamlDocument, file: string, folder: string): Found[] {
  const { contents } = document;
  if (contents === null || (isScalar(contents) && contents.value === null)) return [];
  const nodes: unknown[] = isSeq(contents) ? contents.items : [contents];
  return nodes.flatMap((node, index): Found[] => {
    const prefix = isSeq(contents) ? [index] : [];
    const place: Sourced<unknown>['place'] = (field) => ({
      file,
      line: lineOf([...prefix, ...field]),
      field,
    });
    const checked = checkDocument(node, document);
    if ('value' in checked) return [{ value: checked.value, folder, place }];
    return checked.findings
      .slice(0, mostFindings)
      .map((finding) => ({ ...place(finding.field ?? []), ...finding }));
  });
}

function definedTwice(definitions: Sourced<Definition>[]): Problem[] {
  const firsts = new Map<string, Sourced<Definition>>();
  return definitions.flatMap((definition) => {
    const { kind, project, name } = definition.value;
    const key = `${kind}/${project}/${name}`;
    const first = firsts.get(key)?.place(['name']);
    if (!first) {
      firsts.set(key, definition);
      return [];
    }
    const message = `The ${kind} "${name}" is also defined at ${first.file}:${first.line}. Rename or remove one`;
    return [{ ...definition.place(['name']), message }];
  });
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
