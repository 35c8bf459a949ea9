import type { ModelCall, Reply, Script } from '../harness/scripted-model';
import { answer, call, commit, scriptOf } from '../harness/scripted-renamer';
import type { Program } from './programs';

export const objection = 'It multiplies: sum(2, 3) is 6.';

const asked = ({ messages }: ModelCall, words: string) =>
  JSON.stringify(messages.filter(({ role }) => role === 'user')).includes(words);

/** Makes `edits` with the program's own tools, then says `first`, and `again` if that was refused. */
export function proposeWith(
  program: Program,
  edits: Reply['toolCalls'],
  first: string,
  again = '',
): Script {
  return (modelCall) => {
    if (!modelCall.tools.includes(program.shell('').name)) return { text: 'Fix the sum' };
    const edit = edits?.[modelCall.messages.filter(({ role }) => role === 'tool').length];
    if (edit) return { toolCalls: [edit] };
    return { text: asked(modelCall, '`approach` is empty') ? again : first };
  };
}

/** For the `model` adapter: proposes with a trial, and challenges whichever trial multiplies. */
export function proposeAndChallenge(content: string): Script {
  return scriptOf(function* (task) {
    if (task.includes('Challenge the Proposals')) {
      const proposal = task.split(/^Proposal /m).find((shown) => shown.includes('=> a * b'))?.[0];
      return answer({ challenges: [{ proposal, kind: 'counterexample', claim: objection }] });
    }
    yield [call('describe', { ids: ['files.write'] })];
    const input = { path: 'sum.js', text: content, overwrite: true };
    yield* commit([{ capability: 'files.write', input }]);
    return answer({ approach: 'Add, the other way round', confidence: 0.6 });
  });
}
