import type { SessionUpdate, ToolCallUpdate } from '@agentclientprotocol/sdk';
import { z } from 'zod';
import type { KeptOutput } from '../sandbox/kept-output';
import { startOf } from './excerpt';

/** What an agent said and did. Its thoughts, and what its tools read, are passed over. */
export interface Transcript {
  add(update: SessionUpdate): void;
  /** A permission request may be the only word of what a tool call does. */
  addToolCall(call: ToolCallUpdate): void;
  /** What it said after its last tool call or, if nothing, before it. */
  lastMessage(): string;
  isEmpty(): boolean;
  /** What it has said so far is no part of its next answer. */
  nextPrompt(): void;
}

const Input = z.looseObject({ command: z.string().optional().catch(undefined) });

const titleCharacters = 300;
const mostOpenCalls = 1000;

export function createTranscript(output: KeptOutput, onLine: (line: string) => void): Transcript {
  const openCalls = new Map<string, { line: string; shown: boolean }>();
  let message = '';
  let earlierMessage = '';
  let usedTools = false;
  let wasAskedAgain = false;

  function endMessage(): void {
    if (!message.trim()) return;
    output.add('\n');
    onLine(message);
    [earlierMessage, message] = [message, ''];
  }

  function show(line: string): void {
    output.add(`> ${line}\n`);
    onLine(line);
  }

  // Programs name the tool first, and say what it works on later: the line waits for that.
  function addToolCall(update: ToolCallUpdate): void {
    const { toolCallId, status, rawInput } = update;
    const known = openCalls.get(toolCallId);
    if (!known && update.title) endMessage();
    usedTools = true;
    const line = describe(update) || (known?.line ?? '');
    const input = Input.safeParse(rawInput).data ?? {};
    const hasInput = Object.keys(input).some((field) => field !== 'cwd');
    const isDue = line !== '' && (hasInput || (status ?? 'pending') !== 'pending');
    if (isDue && !known?.shown) show(line);
    if (status === 'failed') show(`Failed: ${line || 'a tool call'}`);
    if (status === 'completed' || status === 'failed') openCalls.delete(toolCallId);
    else if (openCalls.size < mostOpenCalls) {
      openCalls.set(toolCallId, { line, shown: isDue || (known?.shown ?? false) });
    }
  }

  return {
    addToolCall,
    add(update) {
      if (update.sessionUpdate === 'tool_call' || update.sessionUpdate === 'tool_call_update') {
        addToolCall(update);
      } else if (update.sessionUpdate === 'agent_message_chunk' && update.content.type === 'text') {
        message += update.content.text;
        output.add(update.content.text);
      }
    },
    lastMessage: () => (message.trim() ? message : earlierMessage),
    isEmpty: () => !usedTools && !message.trim() && !wasAskedAgain,
    nextPrompt() {
      endMessage();
      earlierMessage = '';
      wasAskedAgain = true;
    },
  };
}

/** A title of one word is a tool with no file, or a file with no tool. */
function describe({ title, kind, locations, rawInput }: ToolCallUpdate): string {
  const command = Input.safeParse(rawInput).data?.command;
  if (command) return startOf(command, titleCharacters);
  const text = startOf(title ?? '', titleCharacters);
  const path = locations?.[0]?.path;
  if (!text || text.includes(' ') || !path) return text;
  return startOf(
    path.endsWith(text) ? `${kind ?? ''} ${text}` : `${text} ${path}`,
    titleCharacters,
  );
}
