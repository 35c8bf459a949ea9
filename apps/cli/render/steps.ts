import type { Step } from '@countersign/workflows/protocol/effect';
import type { GateRequest } from '@countersign/workflows/protocol/gate';
import {
  type InputRow,
  inputRows,
  stepsIn,
  traitsOf,
} from '@countersign/workflows/rules/step-wording';
import { plural } from '@countersign/workflows/rules/wording';
import type { Colors } from './colors';
import { exact, indent, lines, type Part, paragraphs, section, table, verbatim } from './layout';

/** All that is signed about each step. Nothing is cut. */
export function renderSteps(request: GateRequest, colors: Colors): string {
  const steps = stepsIn(request);
  const first = request.kind === 'unknown' ? request.index + 1 : 1;
  return paragraphs(
    ...steps.map((step, index) =>
      section(
        `Step ${first + index}: ${exact(step.action)} (${exact(step.capability)}@${step.major})`,
        lines(
          `  ${colors.dim('Target:')} ${exact(step.target)}`,
          renderInputs(step, steps.slice(0, index), colors),
          step.preview && lines(colors.dim('  Preview:'), verbatim(step.preview, colors)),
        ),
        colors,
      ),
    ),
  );
}

function renderInputs({ input, preview = '' }: Step, earlier: Step[], colors: Colors): Part {
  const rows = inputRows(input, earlier);
  if (rows.length === 0) return colors.dim('  It has no inputs.');
  const isBlock = ({ form, value }: InputRow): boolean => form === 'text' && value.includes('\n');
  // Quoted, so that no text can pass for our words about a reference.
  const shown = ({ form, value }: InputRow): string =>
    form === 'reference'
      ? colors.cyan(`← ${exact(value)}`)
      : exact(value.startsWith('←') ? JSON.stringify(value) : value);
  const short = rows.filter((row) => !isBlock(row));
  return lines(
    colors.dim('  Inputs:'),
    indent(table(short.map((row) => [colors.dim(exact(row.place)), shown(row)])), '    '),
    ...rows
      .filter(isBlock)
      .map(({ place, value }) =>
        preview.endsWith(value)
          ? colors.dim(
              `    ${exact(place)}: the last ${plural(value.trimEnd().split('\n').length, 'line')} of the preview`,
            )
          : lines(colors.dim(`    ${exact(place)}:`), indent(verbatim(value, colors))),
      ),
  );
}

/** Each step in a sentence. */
export function renderConsequences(steps: Step[], colors: Colors): string {
  return lines(
    ...steps.map((step, index) => {
      const number = steps.length > 1 ? `${index + 1}. ` : '';
      const traits = traitsOf(step).map(({ text, warns }) =>
        (warns ? colors.yellow : colors.dim)(`${text}.`),
      );
      return indent(
        lines(number + exact(step.consequence), ' '.repeat(number.length) + traits.join(' ')),
      );
    }),
  );
}
