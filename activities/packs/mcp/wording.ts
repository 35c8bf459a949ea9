import type { Descriptor, JsonObject } from '@countersign/workflows/protocol/capability';
import type { Step } from '@countersign/workflows/protocol/effect';
import type { Pack } from '@countersign/workflows/protocol/pack';
import { referencesIn, replaceReferences } from '@countersign/workflows/rules/references';
import { inputRows } from '@countersign/workflows/rules/step-wording';
import { visibleLine } from '@countersign/workflows/rules/visible-text';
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
  const rows = inputRows(
    replaceReferences(input, () => undefined),
    [],
  ).sort((a, b) => (a.place < b.place ? -1 : 1));
  const words = rows
    .slice(0, mostArguments)
    .map(
      ({ place, form, value }) =>
        `${visibleLine(place, 60)} ${(form === 'text' ? quoted : visibleLine)(value, 120)}`,
    );
  if (rows.length > mostArguments) words.push(`${rows.length - mostArguments} more values`);
  if (referencesIn(input).length > 0) words.push('what earlier steps give');
  return words.length > 0 ? ` with ${new Intl.ListFormat('en').format(words)}` : '';
}
