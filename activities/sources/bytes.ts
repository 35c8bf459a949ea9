import { promisify } from 'node:util';
import { brotliDecompress, gunzip, inflate } from 'node:zlib';
import { limits } from '@countersign/workflows/protocol/limits';
import { SourceFault, tooManyBytes } from './fault';

const unpackers = new Map([
  ['gzip', promisify(gunzip)],
  ['deflate', promisify(inflate)],
  ['br', promisify(brotliDecompress)],
]);

/** All of a stream, which is ended as soon as it passes the limit. */
export async function readAll(
  stream: AsyncIterable<Buffer>,
  limitBytes: number = limits.sourceBytes,
): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let sizeBytes = 0;
  for await (const chunk of stream) {
    sizeBytes += chunk.length;
    if (sizeBytes > limitBytes) throw tooManyBytes();
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

/** Undoes a Content-Encoding, or the gzip of a file. `fetch` would forgive one that breaks off. */
export async function unpack(
  bytes: Buffer,
  coding = '',
  limitBytes: number = limits.sourceBytes,
): Promise<Buffer> {
  const unpacker = unpackers.get(
    bytes[0] === 0x1f && bytes[1] === 0x8b ? 'gzip' : coding.toLowerCase(),
  );
  if (!unpacker || bytes.length === 0) return bytes;
  try {
    return await unpacker(bytes, {
      maxOutputLength: Math.max(1, limitBytes),
      chunkSize: 1024 * 1024,
    });
  } catch (error) {
    if (codeOf(error) === 'ERR_BUFFER_TOO_LARGE') throw tooManyBytes();
    const code = codeOf(error) === 'Z_BUF_ERROR' ? 'cut_short' : 'unreadable';
    throw new SourceFault(
      code,
      'Its compressed data breaks off, or is damaged. See whether it was written or sent in full.',
    );
  }
}

export function codeOf(error: unknown): string {
  return error instanceof Error && 'code' in error ? String(error.code) : '';
}
