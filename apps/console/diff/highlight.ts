import { createLowlight } from 'lowlight';
import type { Language } from './languages';
import type { Row } from './rows';

/** A stretch of a line. The texts of a line's tokens, joined, are the line. */
export interface Token {
  text: string;
  /** One of highlight.js's scopes, such as `keyword`. */
  scope?: string;
}

// Grammars are regular expressions, and some are slow on long text that an agent can choose.
const LONGEST_LINE = 400;
const MOST_CHARACTERS = 30_000;

const lowlight = createLowlight();

type TreeNode = ReturnType<typeof lowlight.highlight>['children'][number];

function tokensIn(node: TreeNode, outer?: string): Token[] {
  if (node.type === 'text') return [{ text: node.value, scope: outer }];
  if (node.type !== 'element') return [];
  const scope = /hljs-([\w-]+)/.exec(String(node.properties.className))?.[1] ?? outer;
  return node.children.flatMap((child) => tokensIn(child, scope));
}

function highlightLines(name: string, texts: string[]): Token[][] {
  const source = texts.map((text) => (text.length > LONGEST_LINE ? '' : text)).join('\n');
  if (source.length > MOST_CHARACTERS) return [];
  const lines: Token[][] = [[]];
  const tokens = lowlight.highlight(name, source).children.flatMap((node) => tokensIn(node));
  for (const { text, scope } of tokens) {
    for (const [index, part] of text.split('\n').entries()) {
      if (index > 0) lines.push([]);
      if (part) lines.at(-1)?.push({ text: part, scope });
    }
  }
  return lines;
}

/** Each side of each hunk is read by itself, so that a removed line cannot colour an added one. */
export async function highlight(language: Language, rows: Row[]): Promise<Map<Row, Token[]>> {
  const name = language.endings.join();
  if (!lowlight.registered(name)) lowlight.register(name, (await language.load()).default);
  const hunks: Row[][] = [[]];
  for (const row of rows) {
    if (row.kind === 'hunk') hunks.push([]);
    else if (row.kind !== 'note') hunks.at(-1)?.push(row);
  }
  const sides = hunks.flatMap((hunk) =>
    ['add', 'del'].map((other) => hunk.filter(({ kind }) => kind !== other)),
  );
  const tokens = new Map<Row, Token[]>();
  for (const side of sides) {
    const texts = side.map(({ text }) => text.replace(/\r$/, ''));
    for (const [index, line] of highlightLines(name, texts).entries()) {
      const row = side[index];
      // Colour must never change what a line says.
      if (row && line.map(({ text }) => text).join('') === texts[index]) tokens.set(row, line);
    }
  }
  return tokens;
}
