/** Takes a key out of bytes that pass in pieces, wherever the pieces happen to be cut. */
export interface KeyFilter {
  /** Holds back only an ending that could be the start of the key. */
  pass(chunk: Uint8Array): Buffer;
  flush(): Buffer;
}

export function createKeyFilter(key: string | null): KeyFilter {
  // As latin1, one character is one byte, and any bytes come back unchanged.
  const spellings = spellingsOf(key).map((spelling) => Buffer.from(spelling).toString('latin1'));
  let held = '';
  return {
    pass(chunk) {
      const text = spellings.reduce(
        (rest, spelling) => rest.replaceAll(spelling, '[secret]'),
        held + Buffer.from(chunk).toString('latin1'),
      );
      const safe = Math.min(text.length, ...spellings.map((each) => startOfPartial(text, each)));
      held = text.slice(safe);
      return Buffer.from(text.slice(0, safe), 'latin1');
    },
    flush: () => Buffer.from(held, 'latin1'),
  };
}

function spellingsOf(key: string | null): string[] {
  // Local servers take keys such as "none". Hiding so short a word would garble replies.
  if (key === null || key.length < 8) return [];
  const inJson = JSON.stringify(key).slice(1, -1);
  const base64 = Buffer.from(key).toString('base64').replace(/=+$/, '');
  return [
    ...new Set([key, inJson, inJson.replaceAll('/', '\\/'), encodeURIComponent(key), base64]),
  ];
}

function startOfPartial(text: string, spelling: string): number {
  for (let at = Math.max(0, text.length - spelling.length + 1); at < text.length; at += 1) {
    if (spelling.startsWith(text.slice(at))) return at;
  }
  return text.length;
}
