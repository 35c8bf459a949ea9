import { isUtf8 } from 'node:buffer';

export type Decoded = { text: string } | { line: number; problem: string };

/** UTF-8, or the UTF-16 that Windows tools write, with no byte order mark and plain line ends. */
export function decodeText(bytes: Buffer): Decoded {
  const encoding = encodingOf(bytes);
  const text = new TextDecoder(encoding)
    .decode(bytes)
    .replace(/\r+\n?/g, (ends) => (ends.endsWith('\n') ? '\n' : '\n'.repeat(ends.length)));
  const lineOf = (character: string): number =>
    text.slice(0, text.indexOf(character)).split('\n').length;
  if (text.includes('\0')) {
    return {
      line: lineOf('\0'),
      problem: 'This is not a text file. Save it as UTF-8 YAML or JSON',
    };
  }
  if (encoding === 'utf-8' ? !isUtf8(bytes) : bytes.length % 2 === 1) {
    return { line: lineOf('\uFFFD'), problem: 'This line is not UTF-8. Save the file as UTF-8' };
  }
  // Files joined with `cat` keep a byte order mark each.
  return { text: text.replace(/^\uFEFF+/gm, '') };
}

export function encodingOf([first, second]: Buffer): 'utf-8' | 'utf-16le' | 'utf-16be' {
  if ((first === 0xff && second === 0xfe) || (first !== 0 && second === 0)) return 'utf-16le';
  if ((first === 0xfe && second === 0xff) || first === 0) return 'utf-16be';
  return 'utf-8';
}
