import { RequestError, type StopReason } from '@agentclientprotocol/sdk';
import { messageOf } from '@countersign/workflows/protocol/errors';
import { createKeptOutput } from '../sandbox/kept-output';
import { converse, NoMcpError } from './acp-conversation';
import { prepareLaunch } from './acp-launch';
import { type Ending, startAcpProcess } from './acp-process';
import { createTranscript, type Transcript } from './acp-transcript';
import { paceActivity } from './activity-lines';
import type { AgentRequest, AgentResult } from './adapter';
import { endOf, startOf } from './excerpt';
import { describeExit, fault, floodFault } from './faults';
import { borrowLogin, refreshedSecrets } from './login';
import { renderPrompt } from './prompt';
import { createSecondChance } from './prompts/ask-again';
import type { Told } from './prompts/part';
import { readAnswer } from './read-answer';

const greetingMs = 120_000;
const reasonCharacters = 1000;

type Outcome = { stopReason: StopReason } | { error: unknown } | { silent: true };

/** A coding agent that speaks the Agent Client Protocol, in a new session. */
export async function runAcpAgent(request: AgentRequest, ownerHome: string): Promise<AgentResult> {
  const { sandbox, signal } = request;
  const loan = borrowLogin(request.agent, ownerHome);
  for (const secret of loan.secrets) request.onSecret(secret);
  const launch = await prepareLaunch(request, loan);

  const output = createKeptOutput();
  const transcript = createTranscript(output, paceActivity(request.onActivity));
  const { stream, stop } = startAcpProcess(sandbox, { ...launch, signal }, output);
  const chance = createSecondChance(request.capsule);
  const followUp = (reason: StopReason): string | null =>
    request.kernel.answer() ? null : chance.offer(judgeStop(reason, transcript, '', request));
  let program: string | null = null;
  let silence: NodeJS.Timeout | undefined;
  const outcome = await new Promise<Outcome>((resolve) => {
    silence = setTimeout(resolve, greetingMs, { silent: true });
    const onGreeting = (name: string | null): void => {
      clearTimeout(silence);
      program = name && startOf(name, 200);
    };
    const prompt = renderPrompt(request);
    const granted = request.capsule.grant.capabilities.length > 0;
    const kernel = granted ? { url: request.mcpUrl, token: request.token } : null;
    const cwd = sandbox.paths.checkout;
    const { listener } = request;
    converse({ stream, cwd, prompt, kernel, transcript, onGreeting, followUp, listener }).then(
      (stopReason) => resolve({ stopReason }),
      (error: unknown) => resolve({ error }),
    );
  });
  clearTimeout(silence);
  const ending = await stop();
  for (const secret of refreshedSecrets(loan, request.home)) request.onSecret(secret);

  const end = signal.aborted
    ? { kind: 'aborted' as const }
    : chance.settle(judge(outcome, ending, transcript, request));
  return { end, output: output.text(), program };
}

function judge(
  outcome: Outcome,
  ending: Ending,
  transcript: Transcript,
  told: Told,
): AgentResult['end'] {
  const { flooded, exitCode, stderr } = ending;
  if (flooded) return floodFault;
  if ('stopReason' in outcome) return judgeStop(outcome.stopReason, transcript, stderr, told);
  if ('silent' in outcome) {
    return fault(
      "did not answer ACP's greeting in two minutes. If it does not speak ACP, use `adapter: command`",
      stderr,
    );
  }
  const { error } = outcome;
  if (error instanceof NoMcpError) {
    return fault(
      "takes no MCP server over HTTP, so it cannot use the Goal's `capabilities`. Choose another agent",
      '',
    );
  }
  if (error instanceof RequestError) {
    const detail = error.data ? ` ${JSON.stringify(error.data)}` : '';
    return fault(`reported an error: ${startOf(error.message + detail, reasonCharacters)}`, stderr);
  }
  if (exitCode !== null) return fault(`${describeExit(exitCode)} before its turn ended`, stderr);
  return fault(`broke the ACP protocol: ${startOf(messageOf(error), reasonCharacters)}`, stderr);
}

/** `end_turn` says only that it stopped. Whether the work is done is for the checks to say. */
function judgeStop(
  reason: StopReason,
  transcript: Transcript,
  stderr: string,
  told: Told,
): AgentResult['end'] {
  const said = transcript.lastMessage();
  const lastWords = endOf(said, reasonCharacters);
  switch (reason) {
    case 'end_turn':
      if (transcript.isEmpty()) return fault('ended its turn with no word and no action', stderr);
      return readAnswer(said, told, 'model');
    case 'max_tokens':
    case 'max_turn_requests': {
      if (told.phase !== 'execute') return readAnswer(said, told, 'model');
      const summary = `The agent stopped at a limit of its own (${reason}). ${lastWords}`.trim();
      return { kind: 'answered', answer: { kind: 'done', summary, citations: [] } };
    }
    case 'refusal':
      return {
        kind: 'answered',
        answer: { kind: 'cannotProceed', reason: `The model refused. ${lastWords}`.trim() },
      };
    default:
      return fault(`stopped by itself (${startOf(String(reason), 100)})`, stderr);
  }
}
