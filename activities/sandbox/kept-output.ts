import { limits } from '@countersign/workflows/protocol/limits';

/** Keeps the start and the end of any amount of output. */
export interface KeptOutput {
  add(chunk: Buffer | string): void;
  totalBytes(): number;
  /** All of it if it fits the limit; otherwise the middle gives way to a line that says so. */
  text(): string;
}

const noticeBytes = 64;
/** How far a cut moves to fall between words. Half a secret would get past the scrubber. */
const longestWordBytes = 4096;

export function createKeptOutput(limitBytes: number = limits.keptOutputBytes): KeptOutput {
  const halfBytes = Math.floor((limitBytes - noticeBytes) / 2);
  let chunks: Buffer[] = [];
  let heldBytes = 0;
  let totalBytes = 0;

  return {
    add(chunk) {
      const bytes = Buffer.from(chunk);
      chunks.push(bytes);
      heldBytes += bytes.length;
      totalBytes += bytes.length;
      if (heldBytes <= 2 * limitBytes) return;
      const held = Buffer.concat(chunks);
      chunks = [Buffer.concat([held.subarray(0, halfBytes), held.subarray(-halfBytes)])];
      heldBytes = 2 * halfBytes;
    },
    totalBytes: () => totalBytes,
    text() {
      const held = Buffer.concat(chunks);
      if (totalBytes <= limitBytes) return held.toString();
      const start = withoutLastWord(held.subarray(0, halfBytes));
      const end = withoutFirstWord(held.subarray(-halfBytes));
      return `${start}\n[… ${totalBytes - start.length - end.length} bytes cut …]\n${end}`;
    },
  };
}

const isSpace = (byte: number): boolean => byte === 0x20 || byte === 0x0a;
const startsCharacter = (byte: number): boolean => (byte & 0xc0) !== 0x80;

function withoutLastWord(bytes: Buffer): Buffer {
  const space = bytes.findLastIndex(isSpace);
  const isNear = space >= 0 && bytes.length - space <= longestWordBytes;
  return bytes.subarray(0, isNear ? space : Math.max(0, bytes.findLastIndex(startsCharacter)));
}

function withoutFirstWord(bytes: Buffer): Buffer {
  const space = bytes.findIndex(isSpace);
  const isNear = space >= 0 && space < Math.min(longestWordBytes, bytes.length / 2);
  return bytes.subarray(isNear ? space + 1 : Math.max(0, bytes.findIndex(startsCharacter)));
}
