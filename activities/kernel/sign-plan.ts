import type { JsonObject } from '@countersign/workflows/protocol/capability';
import type { Plan, Step } from '@countersign/workflows/protocol/effect';
import { CountersignError } from '@countersign/workflows/protocol/errors';
import { kernelLimits } from '@countersign/workflows/protocol/kernel';
import type { ExpandedStep } from '@countersign/workflows/rules/expand-macros';
import { referencesIn, resolveReferences } from '@countersign/workflows/rules/references';
import { marked } from '../effects/plan-undo';
import type { TryStep } from '../packs/capability';
import { requireNoSecret } from './check-draft';
import { checkInput } from './check-input';
import { requireUnended } from './guards';
import { blame, KernelRefusal } from './refusal';
import type { Candidate, Session } from './session';

const mend = 'Change the step, or first do what it needs.';

/** The Plan that people would sign: each step in its capability's own words, with its preview. */
export async function planToSign(session: Session, { steps, bound }: Candidate): Promise<Plan> {
  const planned: Step[] = [];
  for (const step of steps) {
    requireUnended(session.request);
    const own = await planStep(session, step).catch((error) => {
      throw blame(error, 'PRECONDITION_FAILED', step.at, mend);
    });
    requireNoSecret(session, own.input, `${step.at}.input`);
    planned.push({ ...own, ...(step.id && { id: step.id }) });
  }
  const previews = await session.catalog.rehearse((tryStep) => rehearse(session, steps, tryStep));
  const shown = planned.map((step, index) => withPreview(session, step, previews[index]));
  return {
    version: 1,
    artifact: null,
    steps: marked(shown, [...session.catalog.descriptors.values()]),
    ...(Object.keys(bound).length > 0 && { revisions: bound }),
  };
}

async function planStep({ catalog, request }: Session, step: ExpandedStep): Promise<Step> {
  const capability = catalog.get(step.capability);
  if (!capability) throw new CountersignError('refused', `${step.capability} cannot be run here.`);
  if (capability.kind === 'writer') {
    return capability.plan(step.input, false, { goal: request.goal, artifact: null });
  }
  const { id, major, readOnly } = capability.descriptor;
  return {
    capability: id,
    major,
    undo: false,
    readOnly,
    input: step.input,
    action: `${readOnly ? 'read' : 'run'} ${id}`,
    consequence: readOnly ? `Reads ${id}, which changes nothing.` : `Runs ${id} in the checkout.`,
    target: id,
    reversible: true,
  };
}

async function rehearse(
  { catalog, request }: Session,
  steps: ExpandedStep[],
  tryStep: TryStep,
): Promise<(string | undefined)[]> {
  const outputs: Record<string, JsonObject> = {};
  // Once a pack's step cannot be tried, its scratch state is not what its later steps would meet.
  const adrift = new Set<string | undefined>();

  async function tryOne({ id, capability, input, at }: ExpandedStep): Promise<string | undefined> {
    const descriptor = catalog.descriptors.get(capability);
    const [pack] = capability.split('.');
    const needed = referencesIn(input).map(({ source }) => source?.split('.')[0] ?? '');
    if (!needed.every((name) => Object.hasOwn(outputs, name))) adrift.add(pack);
    if (!descriptor || adrift.has(pack)) return undefined;
    const resolved = resolveReferences(input, outputs);
    const wrong = checkInput(descriptor, resolved).map((d) => ({ ...d, at: `${at}.${d.at}` }));
    if (wrong.length > 0) throw new KernelRefusal(wrong);
    const tried = await tryStep(capability, resolved);
    if (id && tried?.output) outputs[id] = tried.output;
    return tried?.preview;
  }

  const previews: (string | undefined)[] = [];
  for (const step of steps) {
    requireUnended(request);
    const preview = await tryOne(step).catch((error) => {
      throw blame(error, 'PRECONDITION_FAILED', step.at, mend);
    });
    previews.push(preview);
  }
  return previews;
}

function withPreview({ dependencies }: Session, step: Step, rehearsed: string | undefined): Step {
  const { scrub } = dependencies.secrets;
  const tried = scrub(rehearsed ?? '');
  const cut = tried.length - kernelLimits.previewCharacters;
  const shown =
    cut > 0 ? `${tried.slice(0, -cut).toWellFormed()}\n… ${cut} more characters` : tried;
  const preview = [scrub(step.preview ?? ''), shown].filter(Boolean).join('\n\n');
  return {
    ...step,
    action: scrub(step.action),
    consequence: scrub(step.consequence),
    target: scrub(step.target),
    ...(preview && { preview }),
  };
}
