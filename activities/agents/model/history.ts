import type { ModelMessage, ToolResultPart } from 'ai';
import type { ToolResult } from '../../kernel/kernel';
import type { ModelReply } from './ask-model';

/** One turn's conversation, kept within a size however long it goes on. */
export interface History {
  messages(): ModelMessage[];
  addResults(reply: ModelReply, results: ToolResult[]): void;
  /** For a reply that was neither a tool call nor an answer. */
  addReminder(reply: ModelReply, reminder: string): void;
}

type Round = ModelMessage[];

/** About 25,000 tokens, so that a context of 32,000 holds it with the tools and a reply. */
const mostCharacters = 80_000;
const roundCharacters = mostCharacters / 2;
const shortResultCharacters = 300;

const trimmed = 'This result was dropped to save room. Read again if you still need it.';
const tooMuch = 'The call ran, but one response has no room for its result. Make fewer at once.';

export function createHistory(task: string): History {
  let rounds: Round[] = [];
  let forgotten = 0;

  function add(round: Round): void {
    rounds.push(round);
    if (sizeOf(rounds) <= mostCharacters) return;
    // Down to half at once: each change to the start throws away the provider's cache.
    const isLong = (): boolean => sizeOf(rounds) > mostCharacters / 2;
    for (let index = 0; index < rounds.length - 1 && isLong(); index++) {
      rounds = rounds.map((old, at) => (at === index ? old.map(withoutLongResults) : old));
    }
    for (; rounds.length > 1 && isLong(); forgotten++) rounds.shift();
  }

  return {
    messages() {
      const note = `\n\nYour first ${forgotten} responses were dropped to save room. What they changed stands.`;
      return [{ role: 'user', content: forgotten > 0 ? task + note : task }, ...rounds.flat()];
    },
    addResults({ message, calls }, results) {
      let room = roundCharacters;
      const content = calls.map(({ id, tool }, index): ToolResultPart => {
        const result = results[index];
        const text = JSON.stringify(result?.content ?? {});
        const fits = text.length <= Math.max(room, shortResultCharacters);
        if (fits) room -= text.length;
        const output = {
          type: result?.ok ? 'text' : 'error-text',
          value: fits ? text : tooMuch,
        } as const;
        return { type: 'tool-result', toolCallId: id, toolName: tool, output };
      });
      add([...(message ? [message] : []), { role: 'tool', content }]);
    },
    addReminder({ text }, reminder) {
      add([
        { role: 'assistant', content: text || '(nothing)' },
        { role: 'user', content: reminder },
      ]);
    },
  };
}

function withoutLongResults(message: ModelMessage): ModelMessage {
  if (message.role !== 'tool') return message;
  const content = message.content.map((part) =>
    part.type === 'tool-result' && sizeOf(part.output) > shortResultCharacters
      ? { ...part, output: { type: 'text' as const, value: trimmed } }
      : part,
  );
  return { ...message, content };
}

function sizeOf(value: object): number {
  return JSON.stringify(value).length;
}
