import type { ExportPiece } from '@countersign/workflows/protocol/audit';
import { saveFile } from './save-file';

/** Fetches an export piece by piece, and has the browser download it as one file. */
export async function saveExport(
  fileName: string,
  pieceAt: (cursor: string | undefined) => Promise<ExportPiece>,
): Promise<void> {
  // Without the byte order mark, a spreadsheet takes UTF-8 for its own code page.
  const parts: BlobPart[] = fileName.endsWith('.csv') ? ['\uFEFF'] : [];
  let cursor: string | undefined;
  do {
    const { text, next } = await pieceAt(cursor);
    parts.push(new Blob([text]));
    cursor = next ?? undefined;
  } while (cursor);
  saveFile(fileName, ...parts);
}
