import { z } from 'zod';
import type { Usage } from '../../budgets/prices';
import { audioOrVideo, isJson, type Json, type Medium, remoteContent, Tokens } from './format';

// What OpenAI's two APIs share.

/** Its smallest models count an image at over 48,000 tokens. */
export const openaiImageTokens = 50_000;

export const InputDetails = z
  .object({ cached_tokens: Tokens.nullish(), cache_write_tokens: Tokens.nullish() })
  .nullish();

/** Cached tokens are part of the input, and reasoning of the output, or at least of the total. */
export function openaiUsage(counts: {
  input: number;
  output: number;
  total: number | null | undefined;
  details: z.infer<typeof InputDetails>;
}): Usage {
  const cacheRead = Math.min(counts.details?.cached_tokens ?? 0, counts.input);
  const cacheWrite = Math.min(counts.details?.cache_write_tokens ?? 0, counts.input - cacheRead);
  return {
    input: counts.input - cacheRead - cacheWrite,
    cacheRead,
    cacheWrite,
    longCacheWrite: 0,
    output: Math.max(counts.output, (counts.total ?? 0) - counts.input),
  };
}

export function openaiMedia(part: Json): Medium[] {
  const file = isJson(part.file) ? part.file : part;
  if (file.file_id || file.file_url || part.type === 'item_reference') throw remoteContent();
  if (part.audio || part.input_audio || part.audio_url || part.video_url) throw audioOrVideo();
  const image = isJson(part.image_url) ? part.image_url.url : part.image_url;
  if (typeof image === 'string') {
    if (!image.startsWith('data:')) throw remoteContent();
    // Only a part that says it is an image is sure not to be read as text.
    const isImage = /^(image_url|input_image|computer_screenshot)$/.test(String(part.type));
    const kind = image.startsWith('data:image/') ? 'image' : 'document';
    return [{ kind, bytes: isImage ? image.length : 0 }];
  }
  if (typeof file.file_data !== 'string') return [];
  if (/^https?:/i.test(file.file_data)) throw remoteContent();
  return [{ kind: 'document', bytes: file.file_data.length }];
}
