export interface ChangedFile {
  path: string;
  /** The lines that the diff takes out, and those that it puts in. */
  removed: string;
  added: string;
}

/** Enough of git's diff to tell what each file lost and gained. */
export function readDiff(diff: string): ChangedFile[] {
  return diff.split(/^(?=diff --git )/m).flatMap((part) => {
    const [header = '', ...hunks] = part.split(/^@@.*\n/m);
    const path = /^diff --git .* "?b\/(.*?)"?$/m.exec(header)?.[1];
    const lines = hunks.join('').split('\n');
    const marked = (mark: string): string =>
      lines.flatMap((line) => (line.startsWith(mark) ? line.slice(1) : [])).join('\n');
    return path ? [{ path, removed: marked('-'), added: marked('+') }] : [];
  });
}
