import type { Step } from '@countersign/workflows/protocol/effect';
import type { GateRequest } from '@countersign/workflows/protocol/gate';
import { commitOf, inputRows, traitsOf } from '@countersign/workflows/rules/step-wording';
import { visibleText } from '@countersign/workflows/rules/visible-text';
import { plural } from '@countersign/workflows/rules/wording';

type Fact = [name: string, value: string];

export const longestFact = 400;
const mostSteps = 5;
// Slack cuts a card's facts at 3,000 characters, and the plan's are not the only ones.
const longestPlan = 1200;

/** What a notice tells of a gate's steps. `whole`: nothing in them is left to read on its page. */
export function planFacts(request: GateRequest): { facts: Fact[]; whole: boolean } {
  if (request.kind === 'unknown') {
    const { consequence, target } = request.step;
    return {
      facts: [
        ['The step', consequence],
        ['Look at', target],
      ],
      whole: false,
    };
  }
  if (!('plan' in request)) return { facts: [], whole: true };
  const { steps } = request.plan;
  const commit = commitOf(request);
  if (!commit) {
    const lasting = steps.filter(({ reversible, readOnly }) => !reversible && !readOnly);
    const facts: Fact[] = [['Cannot be undone', lasting.map(({ action }) => action).join(', ')]];
    // What cannot be taken back, as a mail, should have been read first.
    return { facts, whole: !lasting.some(({ preview }) => preview) };
  }
  const told = steps
    .slice(0, mostSteps)
    .flatMap((step, index) => factsOf(step, steps.slice(0, index)));
  const values = told.map(([, value]) => visibleText(value));
  const whole =
    steps.length <= mostSteps &&
    values.join().length <= longestPlan &&
    // A notice is written in single lines, with single spaces.
    values.every((value) => value.length <= longestFact && !/\s\s|[^\S ]/.test(value));
  const rest =
    steps.length > mostSteps ? `${plural(steps.length - mostSteps, 'more step')}, and all` : 'All';
  const onPage: Fact[] = whole ? [] : [["On the gate's page", `${rest} inputs in full`]];
  return {
    facts: [['Agent', `${commit.agent}, in turn ${commit.turn}`], ...told, ...onPage],
    whole,
  };
}

function factsOf(step: Step, earlier: Step[]): Fact[] {
  const name = `Step ${earlier.length + 1}`;
  const traits = traitsOf(step).map(({ text }) => `${text}.`);
  const inputs = inputRows(step.input, earlier).map(
    ({ place, form, value }) => `${place} = ${form === 'text' ? JSON.stringify(value) : value}`,
  );
  return [
    [name, `${traits.join(' ')} ${step.capability} on ${step.target}`],
    [`${name} inputs`, inputs.join('; ')],
  ];
}
