import { StringDecoder } from 'node:string_decoder';
import { stripVTControlCharacters } from 'node:util';
import { startOf } from './excerpt';

const lineCharacters = 300;
const heldCharacters = 4096;
const mostLinesASecond = 50;

/** Passes on short single lines, and no more of them than anyone could read. */
export function paceActivity(onActivity: (line: string) => void): (line: string) => void {
  let second = 0;
  let count = 0;
  return (line) => {
    const now = Math.floor(performance.now() / 1000);
    if (now !== second) [second, count] = [now, 0];
    if (count >= mostLinesASecond) return;
    const plain = stripVTControlCharacters(line.slice(0, heldCharacters)).replace(/\s+/g, ' ');
    const short = startOf(plain, lineCharacters);
    if (!short) return;
    count++;
    onActivity(short);
  };
}

/** Splits a stream into lines, holding only the start of a very long one. */
export function splitLines(onLine: (line: string) => void): {
  add(chunk: Buffer): void;
  end(): void;
} {
  const decoder = new StringDecoder();
  let open = '';
  return {
    add(chunk) {
      const lines = `${open}${decoder.write(chunk)}`.split('\n');
      open = (lines.pop() ?? '').slice(0, heldCharacters);
      for (const line of lines) onLine(line);
    },
    end: () => onLine(open),
  };
}
