import { createReadStream } from 'node:fs';
import { CountersignError, messageOf } from '@countersign/workflows/protocol/errors';

const reasons: Record<string, string> = {
  ENOENT: 'There is no such file. Check the name, and the folder that you are in',
  ENOTDIR: 'There is no such file. Check the name, and the folder that you are in',
  EISDIR: 'This is a folder. Name a file in it',
  EACCES: 'You may not read this file. Check its permissions',
};

/** A file, or standard input for `-`. It stops at the limit, since a pipe tells no size. */
export async function readBytes(path: string, limitBytes: number): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let sizeBytes = 0;
  for await (const chunk of readChunks(path)) {
    chunks.push(chunk);
    sizeBytes += chunk.length;
    if (sizeBytes > limitBytes) break;
  }
  if (sizeBytes > limitBytes) {
    throw new CountersignError(
      'too_large',
      `This file is larger than the limit of ${limitBytes / 1024 / 1024} MB. Split it, or leave out what is not needed`,
    );
  }
  return Buffer.concat(chunks);
}

export async function* readChunks(path: string): AsyncGenerator<Buffer> {
  try {
    yield* path === '-' ? process.stdin : createReadStream(path);
  } catch (error) {
    const code = error instanceof Error && 'code' in error ? String(error.code) : '';
    throw new CountersignError('invalid', reasons[code] ?? messageOf(error));
  }
}
