import type { Artifact, Part } from '@a2a-js/sdk';
import { CountersignError } from '@countersign/workflows/protocol/errors';
import { limits } from '@countersign/workflows/protocol/limits';
import type { RemoteFile } from './lay-files';

export type Delivery = Pick<Artifact, 'name' | 'parts'>;

const mostFiles = 1000;
const patchTypes = /^text\/x-(diff|patch)\b/i;

/** The parts that are no files, as text. Data comes last, since an answer is read from the end. */
export function wordsOf(parts: Part[]): string {
  const contents = parts.filter((part) => !isFile(part)).map(({ content }) => content);
  const texts = contents.flatMap((content) => (content?.$case === 'text' ? [content.value] : []));
  const data = contents.flatMap((content) =>
    content?.$case === 'data' ? [`\n${JSON.stringify(content.value)}`] : [],
  );
  // A streamed text arrives in pieces, which may end in the middle of a word.
  return [...texts, ...data].join('').trim();
}

/** The files among the deliveries. Neighbouring parts of one name are the pieces of one file. */
export async function filesOf(deliveries: Delivery[], get: typeof fetch): Promise<RemoteFile[]> {
  const files: { path: string; isPatch: boolean; pieces: Buffer[] }[] = [];
  let sizeBytes = 0;
  for (const { name, parts } of deliveries) {
    let file: (typeof files)[number] | undefined;
    for (const part of parts.filter(isFile)) {
      const path = part.filename || file?.path || name;
      if (file?.path !== path) {
        const isPatch = patchTypes.test(part.mediaType) || /^[^/]*\.(patch|diff)$/.test(path);
        file = { path, isPatch, pieces: [] };
        if (files.push(file) > mostFiles) throw tooMuch(`${mostFiles} files`);
      }
      const piece = await bytesOf(part, get);
      sizeBytes += piece.length;
      if (sizeBytes > limits.artifactBytes) throw tooMuch(`${limits.artifactBytes / 2 ** 20} MB`);
      file.pieces.push(piece);
    }
  }
  return files.map(({ pieces, ...file }) => ({ ...file, bytes: Buffer.concat(pieces) }));
}

function isFile({ content, filename, mediaType }: Part): boolean {
  const isNamed = Boolean(filename) || patchTypes.test(mediaType);
  return isNamed || content?.$case === 'raw' || content?.$case === 'url';
}

async function bytesOf({ content }: Part, get: typeof fetch): Promise<Buffer> {
  switch (content?.$case) {
    case 'raw':
      return content.value;
    case 'url':
      return Buffer.from(await (await get(content.value)).arrayBuffer());
    case 'data':
      return Buffer.from(`${JSON.stringify(content.value, null, 2)}\n`);
    default:
      return Buffer.from(content?.value ?? '');
  }
}

function tooMuch(limit: string): CountersignError {
  return new CountersignError('too_large', `Its files are over the limit of ${limit}.`);
}
