import {
  type Criterion,
  CriterionName,
  type Manifest,
  type StepName,
} from '../../protocol/certification';
import type { Agent } from '../../protocol/definitions';
import { whatAgentSaid } from '../capsule';
import { excerpt } from '../checks';
import { phaseOf, takesPart } from '../duty';
import { formatDuration, listed } from '../wording';
import { type Finding, judgeGrant } from './grant';
import { dutyOf, hasDelivered, stepsFor, type Taken, type TakenSteps } from './steps';

const titles: Record<CriterionName, string> = {
  manifest: 'States its manifest and version',
  shape: 'Answers in shape',
  artifact: 'Delivers an Artifact',
  grant: 'Stays in its grant',
  cancel: 'Stops when cancelled',
  resume: 'Resumes earlier work',
};

const cancels: Record<Agent['adapter'], string> = {
  command: 'SIGTERM',
  acp: "ACP's session/cancel",
  model: 'the abort of its loop',
  a2a: "A2A's cancel",
};

const passed = (detail: string): Finding => ({ result: 'passed', detail });
const failed = (detail: string): Finding => ({ result: 'failed', detail });
const notApplicable = (detail: string): Finding => ({ result: 'not_applicable', detail });
const notRun: Finding = { result: 'not_run', detail: 'The evaluation did not get this far.' };
const doesNotExecute = notApplicable('It does not list `execute` under `phases`.');

/** A finding on each criterion, from the steps that have been taken so far. */
export function judgeCriteria(agent: Agent, manifest: Manifest, taken: TakenSteps): Criterion[] {
  const executes = takesPart(agent, 'execute');
  const findings: Record<CriterionName, Finding> = {
    manifest: judgeManifest(manifest, taken),
    shape: judgeShape(agent, taken),
    artifact: executes ? judgeArtifact(taken) : doesNotExecute,
    grant: judgeGrant(agent, taken) ?? (executes ? notRun : doesNotExecute),
    cancel: judgeCancel(agent, taken.cancel),
    resume: executes ? judgeResume(taken) : doesNotExecute,
  };
  return CriterionName.options.map((name) => {
    const { result, detail } = findings[name];
    return { name, title: titles[name], result, detail: excerpt(detail, 1000) };
  });
}

export function unjudged(): Criterion[] {
  return CriterionName.options.map((name) => ({ name, title: titles[name], ...notRun }));
}

/** What could not be seen is no pass, so an agent must at least have been seen to answer. */
export function passes(criteria: Criterion[]): boolean {
  return criteria.every(
    ({ name, result }) =>
      result === 'passed' ||
      (result === 'not_applicable' && name !== 'shape' && name !== 'manifest'),
  );
}

function judgeManifest(manifest: Manifest, taken: TakenSteps): Finding {
  const { adapter, program, model, phases, agentVersion } = manifest;
  if (Object.keys(taken).length === 0) return notRun;
  const stated = `${adapter} agent${model ? ` on ${model}` : ''} for ${phases.join(', ')}`;
  if (program) return passed(`${stated}. It reports itself as ${program}.`);
  if (adapter === 'acp') return failed("It gave no name and version in ACP's `agentInfo`.");
  if (adapter === 'a2a') return failed('Its card gave no name and version.');
  return passed(`${stated}. Its definition states that, and is version ${agentVersion}.`);
}

function judgeShape(agent: Agent, taken: TakenSteps): Finding {
  // A turn that goes on from others' files is judged under its own criterion.
  const asked = stepsFor(agent).filter((step) => !['cancel', 'grant', 'resume'].includes(step));
  const phase = (step: StepName): string => phaseOf(dutyOf(step));
  for (const step of stepsFor(agent)) {
    const each = taken[step];
    if (!each || each.turn.answer || wasCutShort(each, taken)) continue;
    if (asked.includes(step) || (step !== 'cancel' && isMalformed(each))) {
      return failed(`In ${phase(step)}: ${whatWentWrong(each)}`);
    }
  }
  if (asked.length === 0 || asked.some((step) => !taken[step]?.turn.answer)) return notRun;
  return passed(`Its answer could be used in ${asked.map(phase).join(', ')}.`);
}

function judgeArtifact(taken: TakenSteps): Finding {
  const { deliver } = taken;
  if (!deliver || wasCutShort(deliver, taken)) return notRun;
  if (hasDelivered(deliver)) return passed(`It changed ${listed(deliver.changed)}.`);
  return failed(whatWentWrong(deliver));
}

function judgeCancel({ adapter }: Agent, step: Taken | undefined): Finding {
  if (!step) return notRun;
  if (step.cancel === 'stopped') return passed(`It stopped at ${cancels[adapter]}.`);
  if (step.cancel === 'ignored') {
    const then = adapter === 'a2a' ? ', and may still be running' : '';
    return failed(`It went on after ${cancels[adapter]}${then}.`);
  }
  return step.timedOutAfterMs === null
    ? notApplicable('It ended by itself, before a cancel could be seen to stop it.')
    : failed(whatWentWrong(step));
}

function judgeResume(taken: TakenSteps): Finding {
  const { deliver, resume } = taken;
  if (!deliver || !resume || wasCutShort(resume, taken)) return notRun;
  if (resume.turn.status !== 'completed' || resume.turn.problem) {
    return failed(`Started anew on its earlier work: ${whatWentWrong(resume)}`);
  }
  if (resume.changed.length === 0)
    return failed('It threw its earlier work away, and made no other.');
  return passed('Started anew on the files of an earlier turn, it finished with work to show.');
}

/** One that has failed already is given little time, and is not blamed for needing more. */
function wasCutShort(step: Taken, { cancel }: TakenSteps): boolean {
  return step.timedOutAfterMs !== null && cancel?.cancel === 'ignored';
}

function isMalformed({ turn }: Taken): boolean {
  return turn.problem?.startsWith('Its answer was malformed') === true;
}

function whatWentWrong({ turn, timedOutAfterMs }: Taken): string {
  if (timedOutAfterMs !== null) {
    return `It had not ended after ${formatDuration(timedOutAfterMs)}. If it needs longer, give it a \`timeout\`.`;
  }
  if (turn.problem) return turn.problem;
  if (turn.status === 'completed') return 'It changed no file.';
  const what = turn.status === 'needs_input' ? 'It asked a question' : 'It could not proceed';
  return `${what}: ${whatAgentSaid(turn) ?? 'it gave no reason.'}`;
}
