import { stripVTControlCharacters } from 'node:util';
import { startOf } from './excerpt';

const lineCharacters = 300;
export const heldCharacters = 4096;
const mostLinesASecond = 50;

/** Passes on short single lines. It answers `false` while there are more than anyone could read. */
export function paceActivity(onActivity: (line: string) => void): (line: string) => boolean {
  let second = 0;
  let count = 0;
  return (line) => {
    const now = Math.floor(performance.now() / 1000);
    if (now !== second) [second, count] = [now, 0];
    if (count >= mostLinesASecond) return false;
    const plain = stripVTControlCharacters(line.slice(0, heldCharacters)).replace(/\s+/g, ' ');
    const short = startOf(plain, lineCharacters);
    count++;
    if (short) onActivity(short);
    return true;
  };
}
