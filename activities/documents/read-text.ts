import type { Definition } from '@countersign/workflows/protocol/definitions';
import type { GoalFile } from '@countersign/workflows/protocol/goal';
import { isScalar, isSeq } from 'yaml';
import { checkDocument } from './check-document';
import { parseYaml, type YamlDocument } from './parse-yaml';
import { tracesOfPasting } from './pasted-text';
import type { FieldPath, Problem } from './problem';

/** A checked document, and where it was written. */
export interface Placed<Value> {
  value: Value;
  place(field: FieldPath): Pick<Problem, 'file' | 'line' | 'field'>;
}

export type Found = Placed<GoalFile | Definition> | Problem;

// Finding a line takes a search, and more than this helps nobody.
const mostFindings = 200;

/** The documents and the problems in one text, in the order of their lines. */
export function readText(file: string, text: string): Found[] {
  const { documents, problems } = parseYaml(file, text);
  const found = [...problems, ...documents.flatMap((document) => check(document, file))];
  if (found.length === 0) {
    return [
      { file, message: 'This file is empty. Write a document with a `kind`, such as `kind: goal`' },
    ];
  }
  // Inside a brief such text is at home, so it is named only where it lies on a line at fault.
  const faulty = found.flatMap((item) => ('message' in item ? [item.line] : []));
  const traces = tracesOfPasting(file, text).filter(({ line }) => faulty.includes(line));
  if (traces.length > 0) return traces;
  const lineOf = (item: Found): number => ('message' in item ? item : item.place([])).line ?? 0;
  return found.sort((a, b) => lineOf(a) - lineOf(b));
}

/** A list at the top, as JSON and `get --json` have it, holds several documents. */
function check({ document, lineOf }: YamlDocument, file: string): Found[] {
  const { contents } = document;
  if (contents === null || (isScalar(contents) && contents.value === null)) return [];
  const nodes: unknown[] = isSeq(contents) ? contents.items : [contents];
  return nodes.flatMap((node, index): Found[] => {
    const prefix = isSeq(contents) ? [index] : [];
    const place: Placed<unknown>['place'] = (field) => ({
      file,
      line: lineOf([...prefix, ...field]),
      field,
    });
    const checked = checkDocument(node, document);
    if ('value' in checked) return [{ value: checked.value, place }];
    return checked.findings
      .slice(0, mostFindings)
      .map((finding) => ({ ...place(finding.field ?? []), ...finding }));
  });
}

export function definedTwice(definitions: Placed<Definition>[]): Problem[] {
  const firsts = new Map<string, Placed<Definition>>();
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
