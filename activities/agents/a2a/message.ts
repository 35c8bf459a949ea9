import type { Capsule } from '@countersign/workflows/protocol/capsule';
import type { Agent } from '@countersign/workflows/protocol/definitions';
import { SEND, type Step } from '@countersign/workflows/protocol/effect';
import type { Outgoing, SendInput } from '../../packs/a2a/outgoing';
import { renderPrompt } from '../prompt';
import { paragraphs, section } from '../prompts/markdown';
import { partOf, type Told } from '../prompts/part';

const elsewhere = `You work remotely, and this message is all that you are given. Where it speaks of \
a folder, its files or its network, you have none of them. If you need a file's content, ask for it.`;

const delivering = `Deliver each new or changed file whole, as an artifact part whose \`filename\` is \
its path in the project, or deliver a unified diff as a part of type text/x-diff. They are laid over \
the project's files and any earlier work.`;

/** A remote agent has no kernel, and no attachment but those whose text is in the Capsule. */
export function remoteCapsule(capsule: Capsule): Capsule {
  const unsent = capsule.attachments.filter(({ text }) => text === undefined);
  return {
    ...capsule,
    grant: { ...capsule.grant, capabilities: [], hosts: [] },
    attachments: capsule.attachments.filter(({ text }) => text !== undefined),
    cut: [
      ...capsule.cut.filter((part) => !part.includes('attachments')),
      ...unsent.map(({ name }) => `the attachment ${name}`),
    ],
  };
}

export function taskMessage(told: Told): Outgoing {
  const note = paragraphs(elsewhere, partOf(told).writes && delivering);
  const text = paragraphs(renderPrompt(told), section('Working remotely', note));
  return { ...messageOf(text), contextId: crypto.randomUUID() };
}

export function answerMessage({ task, answer }: { task: string; answer: string }): Outgoing {
  return { ...messageOf(answer), taskId: task };
}

export function stepToSend({ name, url = '', hosts = [] }: Agent, message: Outgoing): Step {
  const what = message.taskId ? 'the answer to its question' : 'this task';
  const others = hosts.length > 0 ? ` Its card may direct it to ${hosts.join(' or ')}.` : '';
  const input: SendInput = { agent: name, url, message };
  return {
    capability: SEND,
    major: 1,
    undo: false,
    input,
    action: `send it to ${name}`,
    consequence: `Send the remote agent ${name} ${what}, at ${url}.${others}`,
    target: url,
    reversible: false,
    destructive: false,
    preview: message.parts.map(({ text }) => text).join(''),
  };
}

function messageOf(text: string): Outgoing {
  return { messageId: crypto.randomUUID(), role: 'ROLE_USER', parts: [{ text }] };
}
