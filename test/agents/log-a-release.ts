import type { ModelCall, Script } from '../harness/scripted-model';
import type { Program } from './programs';

export const heading = '# Releases';
export const entry = '- 2.4.0 is out';

/**
 * The first turn finds, reads and edits the log through the kernel, using only what earlier results
 * told it. The second answers. Made twice, the edit would leave two entries.
 */
export function logARelease(program: Program, path: string, onCommit: () => void): Script {
  const call = (tool: string, input: object) => ({
    toolCalls: [{ name: program.kernelPrefix + tool, arguments: input }],
  });
  let cite: string | undefined;
  return ({ tools, messages, rawBody }: ModelCall) => {
    if (!tools.includes(program.shell('').name)) return { text: 'Log the release' };
    if (rawBody.includes('Plans already committed')) {
      return call('answer', {
        summary: 'Logged.',
        citations: [`${cite} "${heading}"`, 'the wiki'],
      });
    }
    const results = messages.filter(({ role }) => role === 'tool').map((it) => JSON.stringify(it));
    const found = (pattern: RegExp) =>
      results.map((text) => pattern.exec(text)?.[1]).findLast(Boolean);
    const field = (name: string) => found(new RegExp(`"${name}\\\\*": ?\\\\*"([\\w:.-]+)`));
    const [edit, read] = [found(/(docs\.edit_file)/), found(/(docs\.read_text_file)/)];
    const edits = [{ oldText: heading, newText: `${heading}\n${entry}` }];
    cite = field('cite');
    if (results.length === 5) onCommit();
    return (
      [
        call('search', { query: 'read a text file, and edit lines in a text file', limit: 10 }),
        call('describe', { ids: [edit, read] }),
        call('read', { capability: read, input: { path } }),
        call('propose', { steps: [{ capability: edit, input: { path, edits } }] }),
        call('validate', { plan: field('plan') }),
        call('commit', { plan: field('plan'), token: field('token') }),
      ][results.length] ?? { text: `The commit is ${field('code')}.` }
    );
  };
}
