import type { Source } from '@countersign/workflows/protocol/source';
import type { Outcome } from '@countersign/workflows/rules/watch/score';
import { listed } from '@countersign/workflows/rules/wording';
import { createCompiler } from '../../expressions/expression';
import { outcomeOf } from '../../watches/judge/compile';
import { noRows, quoted, type Rows, SourceFault } from '../fault';
import { isObject, looksLikeJson, parseJson, readItems } from '../formats/json';
import { rowsOfText } from '../read-rows';
import { nextLink } from './next-link';
import { unfollowed } from './unfollowed';

export const compilePaging = createCompiler(
  { body: 'dyn', headers: 'map', page: 'int' },
  { loopDepth: 2 },
);

export interface Body {
  text: string;
  headers: Record<string, string>;
  /** From 1. */
  page: number;
}

export interface Page extends Rows {
  /** As the server wrote it, so it may be relative. */
  next: string | null;
  total: number | null;
}

type Evaluate = (cel: string) => Outcome;

export async function readPage(
  source: Source,
  { text, headers, page }: Body,
  ruleNames: string[],
): Promise<Page> {
  const { items, next, total } = source.http ?? {};
  if (source.feed)
    return { ...(await rowsOfText(source, text, ruleNames)), next: null, total: null };
  const isLines =
    /ndjson|jsonl/.test(headers['content-type'] ?? '') || /^\s*\{.*\}\n+\{/.test(text);
  const isJson = items !== undefined || (looksLikeJson(text) && !isLines);
  const body = isJson && text.trim() !== '' ? parseJson(text) : null;
  const evaluate: Evaluate = (cel) =>
    outcomeOf(compilePaging(cel), { body, headers, page: BigInt(page) });
  const rows =
    body === null
      ? await readText(source, text, isLines, ruleNames)
      : await readItems(source.name, itemsOf(body, items, evaluate));
  const onward = next === undefined ? undefined : evaluate(next);
  const address = onward ? addressOf(onward) : nextLink(headers.link);
  const isUnread = address === null && !(onward && 'value' in onward);
  const onlyPage = page === 1 && total === undefined ? rows : null;
  return {
    ...rows,
    shortcoming: rows.shortcoming ?? (isUnread ? unfollowed(body, onlyPage) : null),
    next: address,
    total: total === undefined ? null : totalOf(evaluate(total)),
  };
}

async function readText(
  source: Source,
  text: string,
  isLines: boolean,
  ruleNames: string[],
): Promise<Rows> {
  return isLines && text.trim() === '' ? noRows(null) : rowsOfText(source, text, ruleNames);
}

function itemsOf(body: unknown, cel: string | undefined, evaluate: Evaluate): unknown[] {
  const outcome = cel === undefined ? { value: body } : evaluate(cel);
  if ('value' in outcome && Array.isArray(outcome.value)) return outcome.value.map(plain);
  const fields = isObject(body)
    ? ` The body has ${listed(Object.keys(body).map(quoted), 12) || 'no fields'}.`
    : '';
  const why =
    cel === undefined ? 'The body is not a list' : `\`items\` gives no list${whyOf(outcome)}`;
  throw new SourceFault(
    'unreadable',
    `${why}.${fields} Set \`items\` to the list of rows, such as body.items, or to "[body]" for one row.`,
  );
}

/** A row that CEL has built may hold an int, which JSON cannot. */
function plain(item: unknown): unknown {
  if (typeof item === 'bigint') return Number(item);
  if (!isObject(item) || !Object.values(item).some((value: unknown) => typeof value === 'bigint'))
    return item;
  return JSON.parse(
    JSON.stringify(item, (_, value) => (typeof value === 'bigint' ? Number(value) : value)),
  );
}

function addressOf(outcome: Outcome): string | null {
  if ('absent' in outcome) return null;
  if ('value' in outcome && typeof outcome.value === 'string') return outcome.value || null;
  if ('value' in outcome && (outcome.value === null || outcome.value === false)) return null;
  throw new SourceFault(
    'missing_page',
    `\`next\` gives no address${whyOf(outcome)}. Build one, as in '"?page=" + string(body.next)'.`,
  );
}

function totalOf(outcome: Outcome): number {
  const text = 'value' in outcome && typeof outcome.value !== 'object' ? String(outcome.value) : '';
  if (/^\d{1,15}$/.test(text)) return Number(text);
  throw new SourceFault(
    'unreadable',
    `\`total\` gives no count${whyOf(outcome)}. Mend it, or leave it out.`,
  );
}

function whyOf(outcome: Outcome): string {
  if ('value' in outcome) return '';
  return `: ${'absent' in outcome ? outcome.absent : outcome.fault}`;
}
