import { appendFileSync, renameSync, statSync } from 'node:fs';

export interface LogFile {
  path: string;
  write(chunk: string | Buffer): void;
}

/** Keeps at most two files of about `limitBytes`: this one, and the one before as `.1`. */
export function openLogFile(path: string, limitBytes = 5_000_000): LogFile {
  let sizeBytes = statSync(path, { throwIfNoEntry: false })?.size ?? 0;
  return {
    path,
    write(chunk) {
      try {
        if (sizeBytes >= limitBytes) {
          sizeBytes = 0;
          renameSync(path, `${path}.1`);
        }
        appendFileSync(path, chunk, { mode: 0o600 });
        sizeBytes += Buffer.byteLength(chunk);
      } catch {
        // A full disk or a removed folder loses log lines, and must not end the service.
      }
    },
  };
}
