import type { SessionUpdate, ToolCallUpdate } from '@agentclientprotocol/sdk';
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
}

const titleCharacters = 300;
const mostOpenCalls = 1000;

export function createTranscript(output: KeptOutput, onLine: (line: string) => void): Transcript {
  const openCalls = new Map<string, string>();
  let message = '';
  let earlierMessage = '';
  let usedTools = false;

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

  // Programs name the tool first, and say what it works on in a later update.
  function addToolCall({ toolCallId, title, status, locations }: ToolCallUpdate): void {
    const shown = openCalls.get(toolCallId);
    if (shown === undefined && title) endMessage();
    usedTools = true;
    const path = locations?.[0]?.path;
    const isBare = title && path && !title.includes(' ') && !/[./]/.test(title);
    const line = startOf(isBare ? `${title} ${path}` : (title ?? shown ?? ''), titleCharacters);
    if (status === 'failed') show(`Failed: ${line || 'a tool call'}`);
    else if (line && !shown?.endsWith(line)) show(line);
    if (status === 'completed' || status === 'failed') openCalls.delete(toolCallId);
    else if (openCalls.size < mostOpenCalls) openCalls.set(toolCallId, line);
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
    isEmpty: () => !usedTools && !message.trim(),
  };
}
