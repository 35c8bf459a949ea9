import { createReadStream } from 'node:fs';
import { stat } from 'node:fs/promises';
import { isAbsolute } from 'node:path';
import { limits } from '@countersign/workflows/protocol/limits';
import { isWithin, trace } from '../sandbox/host-paths';
import { codeOf, readAll, unpack } from './bytes';
import type { Collection, CollectTools, Gathered } from './collection';
import { SourceFault, tooManyBytes } from './fault';
import { rowsOfText, textOfBytes } from './read-rows';

const reasons: Record<string, string> = {
  ENOENT: "is not there. Put it on the service's machine, or mend `file`",
  ENOTDIR: "is not there. Put it on the service's machine, or mend `file`",
  EACCES: 'may not be read. Make it readable by the user that the service runs as',
};

export async function collectFile(
  { home }: CollectTools,
  collection: Collection,
  path: string,
): Promise<Gathered> {
  const { source, ruleNames, signal } = collection;
  const refuse = (why: string): SourceFault => new SourceFault('down', `The file ${path} ${why}.`);
  if (!isAbsolute(path)) throw refuse('has no folder. Give its whole path, starting with /');
  const { real } = trace(path);
  // These hold the service's keys and environment, which rows would show to every reader.
  if ([trace(home.root).real, '/proc', '/sys', '/dev'].some((folder) => isWithin(real, folder))) {
    throw refuse(
      "lies in the service's data folder or the system's, which no Watch may read. Move it elsewhere",
    );
  }
  try {
    const before = await stat(real);
    if (!before.isFile()) throw refuse('is a folder or a pipe. Name a plain file');
    if (before.size > limits.sourceBytes) throw tooManyBytes();
    const bytes = await readAll(createReadStream(real, { signal, highWaterMark: 1024 * 1024 }));
    const after = await stat(real);
    if (after.mtimeMs !== before.mtimeMs || after.size !== bytes.length) {
      const text = `The file ${path} changed while it was read. Write it under another name, and then rename it.`;
      throw new SourceFault('cut_short', text);
    }
    const text = textOfBytes(await unpack(bytes), source.encoding);
    return {
      ...(await rowsOfText(source, text, ruleNames)),
      modifiedAt: before.mtime.toISOString(),
    };
  } catch (error) {
    const reason = reasons[codeOf(error)];
    throw reason ? refuse(reason) : error;
  }
}
