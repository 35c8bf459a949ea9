import { messageOf } from '@countersign/workflows/protocol/errors';
import { InputValue } from '@countersign/workflows/protocol/playbook';
import type { ObjectFacts } from '@countersign/workflows/protocol/round';
import type { Watch } from '@countersign/workflows/protocol/watch';
import type { Tools } from '@countersign/workflows/rules/watch/acts';
import { z } from 'zod';
import { fillTemplates } from '../../expressions/template';

const Inputs = z.record(z.string(), InputValue);

/** A level's `with`, filled from the record that decided. */
export function playbookInputs(
  watch: Watch,
  level: string,
  facts: ObjectFacts,
): ReturnType<Tools['inputsOf']> {
  const { record, score } = facts;
  try {
    const variables = { record, decision: { level, ...(score !== null && { score }) } };
    const filled = Inputs.safeParse(fillTemplates(watch.act[level]?.with ?? {}, variables));
    if (filled.success) return { inputs: filled.data };
    return {
      fault: `act.${level}.with.${filled.error.issues[0]?.path.join('.')} is not text, a number or a boolean.`,
    };
  } catch (error) {
    return { fault: `act.${level}.with: ${messageOf(error)}` };
  }
}
