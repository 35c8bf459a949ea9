import type { Descriptor, JsonObject } from '@countersign/workflows/protocol/capability';
import { CountersignError } from '@countersign/workflows/protocol/errors';
import type { Pack } from '@countersign/workflows/protocol/pack';
import { replaceReferences, valueAt } from '@countersign/workflows/rules/references';
import { visibleLine } from '@countersign/workflows/rules/visible-text';
import { checkInput } from '../../kernel/check-input';
import type { Capability, Reader, Subject, Writer } from '../capability';
import type { OpenPack } from './open-pack';
import { quoted } from './results';
import { entryOf, KEY_META } from './tools';
import { wordStep } from './wording';

export interface BoundTool {
  descriptor: Descriptor;
  pack: OpenPack;
  /** As its server knows it. */
  name: string;
}

export function capabilityOf(tool: BoundTool): Capability {
  return tool.descriptor.readOnly ? readerOf(tool) : writerOf(tool);
}

function readerOf({ descriptor, pack, name }: BoundTool): Reader {
  return {
    kind: 'reader',
    descriptor,
    async read(input, _subject, signal) {
      await pack.definition(descriptor);
      const { output } = await pack.call(name, input, { signal });
      if (output) return output;
      const message = `${descriptor.id} answered with more than the limit of 1 MB. Ask it for less.`;
      throw new CountersignError('too_large', message);
    },
  };
}

function writerOf({ descriptor, pack, name }: BoundTool): Writer {
  return {
    kind: 'writer',
    descriptor,
    async preflight(input) {
      await pack.definition(descriptor);
      requireFit(descriptor, input);
      await pack.requireUsable(name);
    },
    async plan(input, undo, subject) {
      const definition = await pack.definition(descriptor);
      // An adoption's input has been through no plan check.
      if (subject.artifact && !undo) requireFit(descriptor, input);
      const call = callFor(definition, name, { input, undo }, subject);
      await pack.requireUsable(call.tool);
      return wordStep(descriptor, definition, { input, undo }, call);
    },
    async act(step, subject) {
      const definition = await pack.definition(descriptor);
      const call = callFor(definition, name, step, subject);
      const isKeyed = entryOf(definition.tools, call.tool)?.retry === 'keyed';
      const meta: JsonObject = isKeyed && subject.key ? { [KEY_META]: subject.key } : {};
      const { output, text } = await pack.call(call.tool, call.input, { fresh: true, meta });
      const said = text ? `answered ${quoted(text, 300)}` : 'accepted it';
      const cut = output ? '' : ' Its output is over 1 MB, and was not kept.';
      return { detail: `The pack "${definition.name}" ${said}.${cut}`, output: output ?? {} };
    },
  };
}

/** What is really sent: for an undo, the call that the admin named. */
function callFor(
  pack: Pack,
  tool: string,
  { input, undo }: { input: JsonObject; undo: boolean },
  { undoing }: Subject,
): { tool: string; input: JsonObject } {
  if (!undo) return { tool, input };
  const id = `${pack.name}.${tool}`;
  const way = entryOf(pack.tools, tool)?.undo;
  const refuse = (why: string): never => {
    throw new CountersignError('refused', `${id} cannot be undone: ${why}. Take it back by hand.`);
  };
  if (!way) return refuse('its pack names no `undo` for it');
  const known = { input, output: undoing?.output ?? {} };
  const filled = replaceReferences(way.input, (source) => {
    const value = valueAt(known, source.split('.'));
    // Left out, an argument such as an id might widen the undo to everything.
    return value === undefined
      ? refuse(`that needs ${source}, which the step did not have`)
      : value;
  });
  return { tool: way.tool, input: filled };
}

function requireFit(descriptor: Descriptor, input: JsonObject): void {
  const problems = checkInput(descriptor, input).map(({ message }) => visibleLine(message));
  if (problems.length === 0) return;
  const message = `${descriptor.id} cannot take this input. ${problems.slice(0, 5).join(' ')} Correct it under adopt.`;
  throw new CountersignError('invalid', message);
}
