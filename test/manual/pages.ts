import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { fromMarkdown } from 'mdast-util-from-markdown';

export const root = fileURLToPath(new URL('../../', import.meta.url));

export interface Piece {
  line: number;
  text: string;
  /** Of a code block. */
  language?: string;
}

export interface Page {
  /** From the repository's top. */
  path: string;
  blocks: Piece[];
  inlineCode: Piece[];
  links: Piece[];
  anchors: string[];
}

export function pagePaths(): string[] {
  const docs = readdirSync(join(root, 'docs'), { recursive: true, encoding: 'utf8' });
  return ['README.md', ...docs.filter((path) => path.endsWith('.md')).map((it) => `docs/${it}`)];
}

const read = new Map<string, Page>();

export function readPage(path: string): Page {
  if (!read.has(path)) read.set(path, parsePage(path, readFileSync(join(root, path), 'utf8')));
  return read.get(path);
}

export function parsePage(path: string, markdown: string): Page {
  const page: Page = { path, blocks: [], inlineCode: [], links: [], anchors: [] };
  for (const node of nodesIn(fromMarkdown(markdown))) {
    const { type, value: text, url, lang: language } = node;
    const { line } = node.position.start;
    if (type === 'code') page.blocks.push({ line, text, language });
    if (type === 'inlineCode') page.inlineCode.push({ line, text });
    if (type === 'heading') page.anchors.push(anchorOf(node));
    if (url) page.links.push({ line, text: url });
    if (type !== 'html') continue;
    for (const [, target] of text.matchAll(/(?:src|href)="(.*?)"/g)) {
      page.links.push({ line, text: target });
    }
  }
  return page;
}

function nodesIn(node) {
  return [node, ...(node.children ?? []).flatMap(nodesIn)];
}

/** As GitHub makes it. */
function anchorOf(heading): string {
  const words = nodesIn(heading).map(({ value = '' }) => value);
  return words
    .join('')
    .toLowerCase()
    .replace(/[^\p{L}\p{N} _-]/gu, '')
    .replaceAll(' ', '-');
}
