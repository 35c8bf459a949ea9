import { StringDecoder } from 'node:string_decoder';

export interface LineSplitter {
  add(chunk: Buffer): void;
  end(): void;
}

/**
 * Splits a stream into lines, and holds little more than `longestLine` characters of each. When
 * `onLine` answers `false` the chunk's other lines are skipped, so that a flood costs little.
 */
export function splitLines(onLine: (line: string) => boolean, longestLine: number): LineSplitter {
  const decoder = new StringDecoder();
  let open = '';
  const extend = (text: string): string => (open.length < longestLine ? open + text : open);
  return {
    add(chunk) {
      const text = decoder.write(chunk);
      let start = 0;
      for (let end = text.indexOf('\n'); end >= 0; end = text.indexOf('\n', start)) {
        const line = extend(text.slice(start, end));
        open = '';
        start = (onLine(line) ? end : text.lastIndexOf('\n')) + 1;
      }
      open = extend(text.slice(start));
    },
    end: () => void onLine(open),
  };
}
