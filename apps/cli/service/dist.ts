import { fileURLToPath } from 'node:url';

/** A file of the build. Every chunk of the CLI lies directly in `dist/`, this one included. */
export function distFile(path: string): string {
  return fileURLToPath(new URL(path, import.meta.url));
}

export function consoleFile(): string {
  return distFile('console/apps/console/server.js');
}
