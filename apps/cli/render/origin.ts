import type { Inputs, Origin } from '@countersign/workflows/protocol/playbook-origin';
import { describeOrigin } from '@countersign/workflows/rules/playbook';
import { visibleLine } from '@countersign/workflows/rules/visible-text';
import type { Part } from './layout';

export function originFacts(origin: Origin | undefined): Record<string, Part> {
  if (!origin) return {};
  return {
    Playbook: visibleLine(describeOrigin(origin)),
    Watch: origin.cause.kind !== 'watch' && origin.watch && visibleLine(origin.watch),
    Inputs: describeInputs(origin.inputs),
  };
}

export function describeInputs(inputs: Inputs): string {
  return Object.entries(inputs)
    .map(([name, value]) => `${visibleLine(name)}=${visibleLine(JSON.stringify(value), 60)}`)
    .join(' ');
}
