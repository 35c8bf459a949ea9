import type { Kernel, ToolCall, ToolResult } from './kernel';

const describing = ['manifest', 'describe'];
const writing = ['commit', 'revert'];

/** Describing comes first and the answer last, so that the order in one response never matters. */
export async function callAll(call: Kernel['call'], calls: ToolCall[]): Promise<ToolResult[]> {
  const results = new Map<number, ToolResult>();
  const placed = [...calls.entries()];
  const among = (names: string[]): typeof placed =>
    placed.filter(([, { tool }]) => names.includes(tool));
  const run = (group: typeof placed): Promise<unknown> =>
    Promise.all(group.map(async ([index, each]) => results.set(index, await call(each))));

  const [writes, answers] = [among(writing), among(['answer'])];
  await run(among(describing));
  await run(placed.filter(([, { tool }]) => ![...describing, ...writing, 'answer'].includes(tool)));
  await run(writes.slice(0, 1));
  // An answer that was written before a write failed would claim what did not happen.
  if (writes.every(([index]) => results.get(index)?.ok)) await run(answers);
  return calls.map((_, index) => results.get(index) ?? notRun);
}

const notRun: ToolResult = {
  ok: false,
  content: {
    diagnostics: [
      {
        code: 'ONE_WRITE_AT_A_TIME',
        at: 'tool',
        message:
          'This call was not run: one response runs one write, and answers only if it worked.',
        mend: 'Look at the other results, then make this call again.',
      },
    ],
  },
};
