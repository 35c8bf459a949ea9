import type { GoalView } from '@countersign/workflows/protocol/views';
import { note } from '../output';
import { colorsFor } from '../render/colors';
import { describeNow, type Story } from './story';
import { type Waiting, waitForGoal } from './wait-for-goal';

const frames = '⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏';
const frameMs = 100;
const clearLine = '\r\u001B[2K';

/** Waits, and meanwhile tells the story on standard error, with a live last line on a terminal. */
export async function showProgress(
  known: GoalView,
  story: Story,
  waiting: Pick<Waiting, 'until' | 'signal' | 'timeoutMs'>,
): Promise<GoalView> {
  const terminal = process.stderr;
  const live = terminal.isTTY && process.env.TERM !== 'dumb';
  const colors = colorsFor(terminal);
  const startedMs = Date.now();
  let latest = known;
  let isDown = false;

  function tell(line: string): void {
    note(live ? clearLine + line : line);
  }

  function draw(): void {
    const elapsedMs = Date.now() - startedMs;
    const frame = frames.charAt(Math.floor(elapsedMs / frameMs) % frames.length);
    const text = isDown ? 'Waiting for the service' : describeNow(latest, elapsedMs);
    terminal.write(
      `${clearLine}${colors.cyan(frame)} ${text.slice(0, (terminal.columns || 80) - 3)}`,
    );
  }

  const timer = live ? setInterval(draw, frameMs) : undefined;
  try {
    return await waitForGoal(known, {
      ...waiting,
      onGoal(goal) {
        latest = goal;
        for (const line of story.newLines(goal)) tell(line);
      },
      onOutage(down) {
        isDown = down;
        tell(
          colors.yellow(down ? 'The service stopped answering. Waiting for it.' : 'It is back.'),
        );
      },
    });
  } finally {
    clearInterval(timer);
    if (live) terminal.write(clearLine);
  }
}
