import { CountersignError } from '@countersign/workflows/protocol/errors';
import type { GateOption } from '@countersign/workflows/protocol/gate';
import type { GateView } from '@countersign/workflows/protocol/views';
import { visibleLine } from '@countersign/workflows/rules/visible-text';
import { askForOption } from '../../follow/prompts';
import { labelOf } from '../../render/ballots';

export const chooseFlag = [
  '--choose <option>',
  'for a gate that has options: the one that you approve, as `gate show` names it',
] as const;

/** The option that was given, or else the one that the person picks. None if the gate has none. */
export async function optionFor(
  gate: GateView,
  given: string | undefined,
): Promise<GateOption | undefined> {
  const options = gate.options.map((one) => ({ ...one, label: labelOf(gate, one) }));
  if (given === undefined && options.length < 2) return options[0];
  const id = given ?? (await askForOption(options));
  if (id === null)
    throw new CountersignError('refused', 'Nothing was chosen. The gate stays open.');
  const option = options.find((one) => one.id === id);
  if (option) return option;
  const offered = options.map((one) => `  --choose ${one.id}  ${visibleLine(one.label)}`);
  const advice =
    offered.length > 0 ? `Choose one of:\n${offered.join('\n')}` : 'Leave --choose out.';
  throw new CountersignError('invalid', `This gate has no option "${id}". ${advice}`);
}
