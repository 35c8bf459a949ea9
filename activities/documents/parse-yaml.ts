import { limits } from '@countersign/workflows/protocol/limits';
import {
  Composer,
  CST,
  type Document,
  isAlias,
  isMap,
  isNode,
  isScalar,
  isSeq,
  Lexer,
  LineCounter,
  Parser,
  visit,
  type YAMLError,
} from 'yaml';
import type { FieldPath, Problem } from './problem';

/** One document of a file that parses, not yet checked against its kind. */
export interface YamlDocument {
  document: Document;
  /** The line of a field, or of the nearest one above it that is there. */
  lineOf(path: FieldPath): number;
}

interface Flaw {
  offset: number;
  message: string;
  code?: 'too_large';
}

const mostAliases = 1000;
export const tooDeep = `This is nested deeper than the limit of ${limits.definitionDepth} levels. Flatten it`;

/** Parses YAML, and so JSON too, which keeps one set of messages and line numbers for both. */
export function parseYaml(
  file: string,
  text: string,
): { documents: YamlDocument[]; problems: Problem[] } {
  const lines = new LineCounter();
  const lineAt = (offset: number): number => lines.linePos(offset).line;
  const place = ({ offset, ...flaw }: Flaw): Problem => ({ file, line: lineAt(offset), ...flaw });
  const parser = new Parser(lines.addNewLine);
  const tokens: CST.Token[] = [];
  lines.addNewLine(0);
  // Fed a word at a time, so that endless nesting is refused before anything recurses into it.
  for (const word of new Lexer().lex(separateJsonValues(text))) {
    tokens.push(...parser.next(word));
    if (parser.stack.filter(CST.isCollection).length > limits.definitionDepth) {
      const flaw: Flaw = { offset: parser.offset - 1, message: tooDeep, code: 'too_large' };
      return { documents: [], problems: [place(flaw)] };
    }
  }
  tokens.push(...parser.end());

  const documents: YamlDocument[] = [];
  const problems: Problem[] = [];
  // The library's own search for duplicate keys is quadratic, and does not name the key.
  const composer = new Composer({ merge: true, uniqueKeys: false, logLevel: 'silent' });
  for (const document of composer.compose(tokens)) {
    const flaws = document.errors.length > 0 ? syntaxFlaws(document) : nodeFlaws(document, lineAt);
    for (const flaw of flaws) problems.push(place(flaw));
    if (flaws.length > 0) continue;
    documents.push({ document, lineOf: (path) => lineAt(offsetOf(document, path)) });
  }
  return { documents, problems };
}

/** JSON values one after another, as `jq` prints them, become documents on the same lines. */
function separateJsonValues(text: string): string {
  return /^\s*\{/.test(text) ? text.replace(/(\}[ \t]*\n+)\{/g, '$1--- {') : text;
}

const quoteIt = 'If it is meant as text, put the whole value in quotes';
const syntaxAdvice: Partial<Record<YAMLError['code'], string>> = {
  TAB_AS_INDENT: 'YAML does not allow tabs for indenting. Replace them with spaces',
  MULTILINE_IMPLICIT_KEY:
    'This line is not a field. If it is a title, start it with #. Otherwise look for a missing ": ", or indent it',
  BLOCK_AS_IMPLICIT_KEY:
    'Put a value that holds ": " in quotes, and indent fields of one level alike',
};

/** After one slip the parser loses its place, so only the first of a document can be trusted. */
function syntaxFlaws({ errors }: Document): Flaw[] {
  const error = errors.find(({ code }) => code === 'TAB_AS_INDENT') ?? errors[0];
  if (!error) return [];
  const message =
    syntaxAdvice[error.code] ??
    `${error.message}. Check the indenting, quotes, commas and brackets here and just above`;
  return [{ offset: error.pos[0], message }];
}

function nodeFlaws(document: Document, lineAt: (offset: number) => number): Flaw[] {
  const flaws: Flaw[] = [];
  const anchors = new Set<string>();
  let aliases = 0;
  visit(document, {
    Node(_, node) {
      const offset = node.range?.[0] ?? 0;
      if (isMap(node)) {
        for (const flaw of duplicateKeys(node.items, lineAt)) flaws.push(flaw);
      }
      // YAML would silently drop the "!" of `run: ! grep TODO`, and turn the check round.
      if (node.tag && !/^tag:yaml\.org,2002:(str|int|float|bool|map|seq)$/.test(node.tag)) {
        flaws.push({ offset, message: `YAML reads a leading "!" as a tag. ${quoteIt}` });
      }
      if (!isAlias(node)) {
        if (node.anchor) anchors.add(node.anchor);
      } else if (!anchors.has(node.source)) {
        const message = `YAML reads "*${node.source}" as an alias, and there is no such anchor. ${quoteIt}`;
        flaws.push({ offset, message });
      } else if (++aliases === mostAliases + 1) {
        const message = `There are more aliases than the limit of ${mostAliases}. Write the values out`;
        flaws.push({ offset, message, code: 'too_large' });
      }
    },
  });
  return flaws;
}

function duplicateKeys(pairs: { key: unknown }[], lineAt: (offset: number) => number): Flaw[] {
  const firstOffsets = new Map<string, number>();
  return pairs.flatMap(({ key }) => {
    if (!isScalar(key)) return [];
    const name = key.source ?? '';
    const offset = key.range?.[0] ?? 0;
    const first = firstOffsets.get(name);
    if (first === undefined) {
      firstOffsets.set(name, offset);
      return [];
    }
    const advice = name === 'kind' ? 'Put a line of --- between documents' : 'Keep one of the two';
    return [{ offset, message: `"${name}" is a duplicate of line ${lineAt(first)}. ${advice}` }];
  });
}

function offsetOf(document: Document, path: FieldPath): number {
  let node: unknown = document.contents;
  let offset = document.contents?.range?.[0] ?? 0;
  for (const step of path) {
    const pair = isMap(node)
      ? node.items.find(({ key }) => isScalar(key) && String(key.value) === String(step))
      : undefined;
    const item: unknown = isSeq(node) ? node.get(step, true) : undefined;
    const mark = pair?.key ?? item;
    if (!isNode(mark)) break;
    offset = mark.range?.[0] ?? offset;
    node = pair ? pair.value : item;
  }
  return offset;
}
