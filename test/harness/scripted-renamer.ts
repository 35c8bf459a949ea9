import type { ModelCall, Reply, Script } from './scripted-model';

// A script in a model's place, for "Rename OLD to NEW". It knows no file and no line beforehand:
// all that it does follows from its task and from what the tools answer.

type Call = { name: string; arguments: object | string };
// biome-ignore lint/suspicious/noExplicitAny: whatever JSON a tool answered
export type Conversation<T = Reply> = Generator<Call[], T, any[]>;

/** Starts `converse` for each turn. It yields calls, is given their results, and returns last words. */
export function scriptOf(converse: (task: string) => Conversation): Script {
  let conversation: Conversation;
  return ({ messages }: ModelCall) => {
    const last = messages.findLastIndex(({ role }) => role === 'assistant');
    if (last < 0) conversation = converse(String(messages.at(-1)?.content));
    const results = messages.slice(last + 1).filter(({ role }) => role === 'tool');
    const { done, value } = conversation.next(results.map(({ content }) => unwrapped(content)));
    return done ? value : { toolCalls: value };
  };
}

/** The SDK gives Gemini each result inside an object. */
function unwrapped(content: unknown): unknown {
  const result = JSON.parse(String(content));
  return typeof result.content === 'string' ? JSON.parse(result.content) : result;
}

export const call = (name: string, input: object | string): Call => ({ name, arguments: input });
export const read = (capability: string, input: object): Call =>
  call('read', { capability, input });

export function* commit(steps: object[]): Conversation<{ status: string }> {
  const [{ plan, token }] = yield [call('validate', { steps })];
  const [result] = yield [call('commit', { plan, token })];
  return result;
}

/** A `hasty` one renames inside strings too and runs no check, until it is told what fails. */
export function renamer({ hasty }: { hasty: boolean }): Script {
  return scriptOf(function* (task) {
    const [, from = '', to = ''] = /Rename (\w+) to (\w+)/.exec(task) ?? [];
    yield [call('describe', { ids: ['files.grep', 'files.read', 'files.edit', 'files.check'] })];
    if (/What fails now/.test(task) && /Earlier turns/.test(task)) {
      yield* replace(`'${to}'`, `'${from}'`);
    } else if (hasty) {
      yield* replace(`\\b${from}\\b`, to);
      return answer({ summary: `Replaced ${from} with ${to}.` });
    } else {
      yield* replace(`(?<!')\\b${from}\\b`, to);
    }
    const names = [...task.matchAll(/^- "(.+?)": /gm)].map((match) => match[1]);
    const checks = yield names.map((name) => read('files.check', { name }));
    return checks.every(({ output }) => output.passed)
      ? answer({ summary: `Renamed ${from} to ${to}, but not in strings. The checks pass.` })
      : answer({ cannotProceed: 'A check still fails.' });
  });
}

/** Greps, reads from the first match of each file to its last, and edits the lines that match. */
function* replace(pattern: string, replacement: string): Conversation<void> {
  const [{ output }] = yield [read('files.grep', { pattern, glob: '*.js' })];
  const ranges = new Map<string, { from: number; to: number }>();
  for (const [path, line] of output.matches.map((match: string) => match.split(':'))) {
    ranges.set(path, { from: ranges.get(path)?.from ?? Number(line), to: Number(line) });
  }
  const texts = yield [...ranges].map(([path, range]) => read('files.read', { path, ...range }));
  const steps = [...ranges.keys()].flatMap((path, index) =>
    texts[index].output.text.split('\n').flatMap((old: string) => {
      const changed = old.replace(new RegExp(pattern, 'g'), replacement);
      return changed === old
        ? []
        : { capability: 'files.edit', input: { path, old, new: changed } };
    }),
  );
  yield* commit(steps);
}

export function answer(input: object): Reply {
  return { toolCalls: [call('answer', input)] };
}
