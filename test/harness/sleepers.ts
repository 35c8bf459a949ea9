import { randomInt } from 'node:crypto';
import { execaSync } from 'execa';

/** A `sleep` of a length that no other process on the machine has, so that it can be counted. */
export function sleeper() {
  const command = `sleep 600.${randomInt(1e8, 1e9)}`;
  const count = () =>
    execaSync('ps', ['-A', '-ww', '-o', 'args='])
      .stdout.split('\n')
      .filter((line) => line.trim() === command).length;
  return {
    command,
    /** Two of them, one of which has left the agent's session and process group. */
    tree: `setsid ${command} > /dev/null 2>&1 & ${command}`,
    count,
  };
}
