import type { JsonObject } from '@countersign/workflows/protocol/capability';
import type { Phase } from '@countersign/workflows/protocol/definitions';
import { kernelLimits } from '@countersign/workflows/protocol/kernel';
import { answerTool } from './answer';
import { commit } from './commit';
import { describe, manifest, search } from './discover';
import { asRefusal, requireTurn, turnEnded } from './guards';
import type { ToolCall } from './kernel';
import { preview, propose, revert, validate } from './plans';
import { read } from './read';
import { refusal } from './refusal';
import type { Session } from './session';
import { parseStrictJson } from './strict-json';
import type { Tool } from './tool';

export function toolsFor(phase: Phase): Tool[] {
  return [
    manifest,
    search,
    describe,
    read,
    propose,
    preview,
    validate,
    commit,
    revert,
    answerTool(phase),
  ];
}

/** Rejects with a KernelRefusal, which it has recorded. */
export async function callTool(session: Session, call: ToolCall): Promise<JsonObject> {
  const { dependencies, request, journal } = session;
  try {
    return await dispatch(session, call);
  } catch (error) {
    const refused = asRefusal(dependencies, error);
    const { diagnostics } = refused;
    const tool = call.tool.slice(0, 100);
    if (!journal.isFull()) journal.note({ kind: 'refused', tool, diagnostics });
    const [first] = diagnostics;
    request.onActivity(dependencies.secrets.scrub(`${tool}: ${first?.code}. ${first?.message}`));
    throw refused;
  }
}

async function dispatch(
  session: Session,
  { tool: name, argumentsJson }: ToolCall,
): Promise<JsonObject> {
  await requireTurn(session);
  if (session.answer) throw turnEnded('You have answered.');
  const tools = toolsFor(session.request.phase);
  const tool = tools.find((each) => each.name === name);
  if (!tool) {
    const mend = session.catalog.descriptors.has(name)
      ? 'That is a capability: describe it, then use it through read or in a plan.'
      : `Use one of: ${tools.map((each) => each.name).join(', ')}.`;
    throw refusal('UNKNOWN_TOOL', 'tool', `There is no tool "${name.slice(0, 100)}".`, mend);
  }
  if (tool.name !== 'answer' && session.journal.isFull()) {
    const message = 'This turn has made as many calls as its record can hold.';
    throw refusal('RECORD_FULL', 'tool', message, 'Call answer, and say what is left to do.');
  }
  if (Buffer.byteLength(argumentsJson) > kernelLimits.argumentBytes) {
    const message = `The arguments are larger than ${kernelLimits.argumentBytes / 1024} KB.`;
    throw refusal('TOO_LARGE', 'arguments', message, 'Split the work into smaller calls.');
  }
  return tool.run(session, parseStrictJson(argumentsJson.trim() || '{}'));
}
