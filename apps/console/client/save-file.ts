const SAVE_WITHIN_MS = 60_000;

/** Has the browser download these parts as one file. */
export function saveFile(fileName: string, ...parts: BlobPart[]): void {
  const link = document.createElement('a');
  link.href = URL.createObjectURL(new Blob(parts, { type: 'application/octet-stream' }));
  link.download = fileName;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), SAVE_WITHIN_MS);
}
