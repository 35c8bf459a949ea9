import type { PromptListener } from '../agents/acp-conversation';
import type { Drill } from './cancel-drill';

const silentHeadStartMs = 3000;
const graceMs = 5000;
// A program that is still setting the prompt up may drop the first.
const repeatEveryMs = 1000;
const signsOfWork = ['agent_message_chunk', 'agent_thought_chunk', 'tool_call', 'plan'];

/** An ACP agent is sent `session/cancel` at its first sign of work, and must then end its prompt. */
export const cancelPrompt: Drill = async (run, request, settle) => {
  const timers: NodeJS.Timeout[] = [];
  let send = (): void => {};
  let state: 'working' | 'asked' | 'over' = 'working';

  function ask(): void {
    if (state !== 'working') return;
    state = 'asked';
    send();
    timers.push(setInterval(send, repeatEveryMs), setTimeout(end, graceMs, 'ignored'));
  }

  function end(result?: 'stopped' | 'ignored'): void {
    if (state === 'asked' && result) settle(result);
    state = 'over';
    for (const timer of timers) clearTimeout(timer);
  }

  const listener: PromptListener = {
    onPrompted(cancel) {
      send = cancel;
      timers.push(setTimeout(ask, silentHeadStartMs));
    },
    onUpdate: (kind) => void (signsOfWork.includes(kind) && ask()),
    // Any other reason says that it finished by itself, as the cancel was on its way.
    onStop: (reason) => end(reason === 'cancelled' ? 'stopped' : undefined),
  };
  // Some programs answer a cancel with an error, or exit. They have stopped all the same.
  return run({ ...request, listener }).finally(() => end('stopped'));
};
