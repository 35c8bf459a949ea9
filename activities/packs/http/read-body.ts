import type { Secrets } from '../../secrets/secrets';

export type Body = {
  contentType: string | null;
  /** `null` if it is not text. */
  text: string | null;
  cut: boolean;
};

/** The start of an answer, as text that is safe to store. The rest is never downloaded. */
export async function readBody(
  response: Response,
  mostBytes: number,
  secrets: Secrets,
): Promise<Body> {
  const chunks: Uint8Array[] = [];
  let sizeBytes = 0;
  const reader = response.body?.getReader();
  while (reader && sizeBytes <= mostBytes) {
    const { done, value } = await reader.read();
    if (done) break;
    chunks.push(value);
    sizeBytes += value.length;
  }
  await reader?.cancel();
  const cut = sizeBytes > mostBytes;
  const contentType = response.headers.get('content-type');
  const bytes = Buffer.concat(chunks).subarray(0, mostBytes);
  // As a stream, the decoder holds back a character that was cut in two.
  const text = decoderFor(contentType).decode(bytes, { stream: cut });
  return {
    contentType: contentType && secrets.scrub(contentType),
    text: text.includes('\0') ? null : secrets.scrub(text),
    cut,
  };
}

function decoderFor(contentType: string | null): InstanceType<typeof TextDecoder> {
  try {
    return new TextDecoder(/charset="?([\w-]+)/i.exec(contentType ?? '')?.[1]);
  } catch {
    return new TextDecoder();
  }
}
