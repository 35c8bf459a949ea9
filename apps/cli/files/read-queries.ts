import { CountersignError } from '@countersign/workflows/protocol/errors';
import { SearchQuery } from '@countersign/workflows/protocol/search';
import { decodeText } from './decode-text';
import { describeProblem } from './problem';
import { readBytes } from './read-bytes';

const MOST_BYTES = 10 * 1024 * 1024;

/** One JSON string a line. Blank lines are skipped. */
export async function readQueries(path: string): Promise<string[]> {
  const file = path === '-' ? 'standard input' : path;
  const refuse = (message: string, line?: number): CountersignError =>
    new CountersignError('invalid', describeProblem({ file, line, message }));
  const bytes = await readBytes(path, MOST_BYTES).catch((error: Error) => {
    throw refuse(error.message);
  });
  const decoded = decodeText(bytes);
  if ('problem' in decoded)
    throw refuse(decoded.problem.replace(' YAML or JSON', ''), decoded.line);
  return decoded.text.split('\n').flatMap((line, index) => {
    if (line.trim() === '') return [];
    const value = parsed(line.trim());
    const query = SearchQuery.shape.query.safeParse(value);
    if (query.success) return [query.data];
    const problem =
      typeof value === 'string'
        ? `A query has 1 to ${SearchQuery.shape.query.maxLength} characters, and this has ${value.length}`
        : 'This line is not a JSON string. Write each query in double quotes: "send a report"';
    throw refuse(problem, index + 1);
  });
}

function parsed(line: string): unknown {
  try {
    return JSON.parse(line);
  } catch {
    return undefined;
  }
}
