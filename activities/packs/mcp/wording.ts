import type { Descriptor, JsonObject } from '@countersign/workflows/protocol/capability';
import type { Step } from '@countersign/workflows/protocol/effect';
import type { Pack } from '@countersign/workflows/protocol/pack';
import { isObject, type Json } from '@countersign/workflows/rules/references';
import { visibleLine } from '@countersign/workflows/rules/visible-text';
import { canonicalJson } from '../../ledger/digest';
import { quoted } from './results';

const mostArguments = 6;

/** A server's description is never used here: it could say anything to whoever approves. */
export function wordStep(
  { id, major, destructive, reversible }: Descriptor,
  pack: Pack,
  { input, undo }: Pick<Step, 'input' | 'undo'>,
  call: { tool: string; input: JsonObject },
): Step {
  const tool = quoted(id.slice(pack.name.length + 1), 200);
  const calls = `the tool ${quoted(call.tool, 200)} of the pack "${pack.name}"${wordInput(call.input)}`;
  const risk = destructive ? ' It may change or delete what is there.' : '';
  const way = reversible ? '' : ' Countersign cannot undo it.';
  return {
    capability: id,
    major,
    undo,
    input,
    action: `${undo ? 'undo' : 'run'} ${tool} in ${pack.name}`,
    consequence: undo ? `Undoes ${tool} by calling ${calls}.` : `Calls ${calls}.${risk}${way}`,
    target: pack.name,
    reversible: reversible && !undo,
    ...(undo && { preview: JSON.stringify(call, null, 2) }),
  };
}

function wordInput(input: JsonObject): string {
  const all = Object.entries(input).sort(([a], [b]) => (a < b ? -1 : 1));
  const words = all
    .slice(0, mostArguments)
    .map(
      ([name, value]) =>
        `${/^[\w-]{1,60}$/.test(name) ? name : quoted(name, 60)} ${wordValue(value)}`,
    );
  if (all.length > mostArguments) words.push(`and ${all.length - mostArguments} more`);
  return words.length > 0 ? ` with ${words.join(', ')}` : '';
}

function wordValue(value: Json): string {
  if (typeof value === 'string') return quoted(value, 120);
  if (isObject(value) && typeof value.$from === 'string') return `from ${quoted(value.$from, 120)}`;
  return visibleLine(canonicalJson([value]).slice(1, -1), 120);
}
