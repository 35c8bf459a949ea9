export type FileForm = 'document' | 'table' | 'image';

/** What a file can be shown as, by its name, other than its lines. */
export function formOf(path: string): FileForm | null {
  if (/\.(?:md|markdown)$/i.test(path)) return 'document';
  if (/\.[ct]sv$/i.test(path)) return 'table';
  return /\.(?:png|jpe?g|gif|webp|svg)$/i.test(path) ? 'image' : null;
}
