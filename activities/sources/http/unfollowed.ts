import type { Shortcoming } from '@countersign/workflows/protocol/record';
import { quoted, type Rows } from '../fault';
import { isObject } from '../formats/json';

// Fields by which APIs commonly say that a page is not the last.
const onward =
  /^(?:next(?:_?(?:page|cursor|link|url|marker|offset|page_?token|page_?url|token))?|has_?(?:more|next(?:_?page)?)|more|is_?truncated|continuation_?token|@odata\.nextLink)$/i;
const total = /^(?:total_?(?:count|results|items|records|elements)|@odata\.count)$/i;
const paging = /^(?:_?links|_?meta|(?:response_)?metadata|pag(?:e|es|ing|ination|e_?info))$/i;

/**
 * A `next` that was left out or misspelled would otherwise prove the first page to be all.
 * `onlyPage` is given where the body's own count can be held against its rows.
 */
export function unfollowed(body: unknown, onlyPage: Rows | null): Shortcoming | null {
  const count = onlyPage ? onlyPage.rows.length + onlyPage.unreadable.length : Infinity;
  const hint = pagingFields(body).find(
    ({ name, value }) =>
      (onward.test(name) && isSet(value)) || (total.test(name) && Number(value) > count),
  );
  if (!hint) return null;
  const text = `The body's ${quoted(hint.path)} says that there are more pages. Set \`next\` to the next page's address, or to '""' to read one page only.`;
  return { code: 'missing_page', text };
}

function pagingFields(body: unknown): { path: string; name: string; value: unknown }[] {
  return Object.entries(isObject(body) ? body : {}).flatMap(([outer, value]) =>
    paging.test(outer) && isObject(value)
      ? Object.entries(value).map(([name, inner]) => ({
          path: `${outer}.${name}`,
          name,
          value: inner,
        }))
      : [{ path: outer, name: outer, value }],
  );
}

function isSet(value: unknown): boolean {
  return isObject(value) ? Object.values(value).some(Boolean) : Boolean(value);
}
