const mostCandidates = 20;

/** The last JSON object that ends a line of `text`. It may span lines, or stand in a code fence. */
export function lastJsonObject(
  text: string,
  where: 'anywhere' | 'at the end',
): { value: object; bytes: number } | null {
  const body = withoutClosingFence(text);
  let end = body.length - 1;
  for (let tries = 0; tries < mostCandidates && end > 0; tries++) {
    const start = body[end] === '}' ? openingBrace(body, end) : -1;
    const json = start < 0 ? '' : body.slice(start, end + 1);
    const value = parsed(json);
    if (value) return { value, bytes: Buffer.byteLength(json) };
    if (where === 'at the end') return null;
    end = Math.max(body.lastIndexOf('}\n', end - 1), body.lastIndexOf('}\r\n', end - 1));
  }
  return null;
}

function withoutClosingFence(text: string): string {
  const trimmed = text.trimEnd();
  const fence = /`*$/.exec(trimmed.slice(-4))?.[0] ?? '';
  return trimmed.slice(0, trimmed.length - fence.length).trimEnd();
}

/** Reads backwards, since what comes before the object may be anything. */
function openingBrace(text: string, end: number): number {
  let depth = 0;
  let inString = false;
  for (let at = end; at >= 0; at--) {
    const character = text[at];
    if (character === '"' && !isEscaped(text, at)) inString = !inString;
    else if (inString && character === '\n') return -1;
    else if (!inString && character === '}') depth++;
    else if (!inString && character === '{' && --depth === 0) return at;
  }
  return -1;
}

function isEscaped(text: string, at: number): boolean {
  let backslashes = 0;
  while (text[at - backslashes - 1] === '\\') backslashes++;
  return backslashes % 2 === 1;
}

function parsed(json: string): object | null {
  try {
    const value: unknown = JSON.parse(json);
    return typeof value === 'object' ? value : null;
  } catch {
    return null;
  }
}
