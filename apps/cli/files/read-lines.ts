import { CountersignError } from '@countersign/workflows/protocol/errors';
import { encodingOf } from './decode-text';
import { readChunks } from './read-bytes';

/** The lines of a file of any size, or of standard input for `-`, in UTF-8 or UTF-16. */
export async function* readLines(path: string, longestLine: number): AsyncGenerator<string> {
  let decoder: TextDecoder | undefined;
  let rest = '';
  for await (const chunk of readChunks(path)) {
    decoder ??= new TextDecoder(encodingOf(chunk));
    const [first = '', ...others] = decoder.decode(chunk, { stream: true }).split('\n');
    const lines = [rest + first, ...others];
    rest = lines.pop() ?? '';
    yield* lines;
    if (rest.length > longestLine) {
      const message = `It has a line of over ${longestLine.toLocaleString('en-US')} characters`;
      throw new CountersignError('too_large', message);
    }
  }
  yield rest + (decoder?.decode() ?? '');
}
