import { useEffect, useState } from 'react';
import type { Token } from './highlight';
import { languageOf } from './languages';
import type { Row } from './rows';

/** Read before the rows that are shown, so that a comment or string that began there is known. */
const LEAD_ROWS = 100;

/** The colours of some rows, once they are wanted. Until then, or if that fails, there are none. */
export function useTokens(
  path: string,
  rows: Row[],
  [start, end]: [number, number],
  wanted: boolean,
): Map<Row, Token[]> | undefined {
  const [tokens, setTokens] = useState<Map<Row, Token[]>>();
  useEffect(() => {
    const language = wanted && languageOf(path);
    if (!language) return;
    import('./highlight')
      .then(({ highlight }) => highlight(language, rows.slice(Math.max(start - LEAD_ROWS, 0), end)))
      .then(setTokens, () => setTokens(undefined));
  }, [path, rows, start, end, wanted]);
  return tokens;
}
