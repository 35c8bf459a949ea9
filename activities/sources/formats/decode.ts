import { isUtf8 } from 'node:buffer';
import { analyse } from 'chardet';
import iconv from 'iconv-lite';

const SAMPLE_CHARACTERS = 8000;
const SURE_CONFIDENCE = 50;

/** Text with no byte order mark, and plain line ends. `declared` is what the user or the server says. */
export function decode(bytes: Buffer, declared?: string): string {
  const text = iconv.decode(bytes, likelyEncoding(bytes, declared));
  // Files joined with `cat` keep a byte order mark each.
  return text.replace(/\r+\n?/g, '\n').replace(/^\uFEFF+/gm, '');
}

export function isEncoding(name: string): boolean {
  return iconv.encodingExists(name) && !/^(?:base64|hex)$/i.test(name);
}

/** Bytes that are valid UTF-8 are almost never anything else, whatever is declared. */
export function likelyEncoding(bytes: Buffer, declared?: string): string {
  const [first, second, third] = bytes;
  if (first === 0xff && second === 0xfe)
    return third === 0 && bytes[3] === 0 ? 'utf-32le' : 'utf-16le';
  if (first === 0xfe && second === 0xff) return 'utf-16be';
  if (first !== 0 && second === 0) return 'utf-16le';
  if (first === 0 && second !== 0) return 'utf-16be';
  if (isUtf8(bytes)) return 'utf-8';
  const named =
    declared ?? /^<\?xml[^>]* encoding=["']([\w-]+)/.exec(bytes.toString('latin1', 0, 200))?.[1];
  if (!named || !isEncoding(named) || /^utf-?8$/i.test(named)) return detect(bytes);
  return /^(?:iso-?8859-1|latin-?1)$/i.test(named) ? 'windows-1252' : named;
}

function detect(bytes: Buffer): string {
  const words = foreignWords(bytes);
  const sample = Buffer.from(words, 'latin1');
  if (isDamagedUtf8(sample)) return 'utf-8';
  if (isWestern(words)) return 'windows-1252';
  const fits = (name: string): boolean =>
    isEncoding(name) && !iconv.decode(sample, name).includes('\uFFFD');
  const [best] = analyse(sample).filter(({ name }) => !/^(?:UTF|ASCII)/.test(name) && fits(name));
  if (best && best.confidence >= SURE_CONFIDENCE) return best.name;
  return fits('gb18030') ? 'gb18030' : (best?.name ?? 'windows-1252');
}

/** Among the digits and commas of a table, a detector would find too few of these to go by. */
function foreignWords(bytes: Buffer): string {
  let words = '';
  for (const [word] of bytes.toString('latin1').matchAll(/[0-9@-\xff]{1,1000}/g)) {
    if (/[\x80-\xff]/.test(word)) words += `${word} `;
    if (words.length > SAMPLE_CHARACTERS) break;
  }
  return words;
}

function isDamagedUtf8(sample: Buffer): boolean {
  const foreign = [...sample.toString()].filter((character) => character > '\x7f');
  return foreign.filter((character) => character === '\uFFFD').length * 4 < foreign.length;
}

/** Its accents stand alone or inside words, where other scripts come in runs. */
function isWestern(words: string): boolean {
  const accents = words.match(
    /(?<![\x80-\xff])[\x80-\xff](?![\x80-\xff])|(?<=[A-Za-z])[\x80-\xff]{2}(?=[a-z])/g,
  );
  return (accents ?? []).join('').length * 2 >= (words.match(/[\x80-\xff]/g) ?? []).length;
}
