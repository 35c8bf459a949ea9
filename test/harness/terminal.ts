import { stripVTControlCharacters } from 'node:util';
import { execa } from 'execa';
import { onTestFinished } from 'vitest';
import { cliPath, type TestService } from './service';
import { until } from './until';

/** Runs a command on a real pseudo-terminal, until the test ends at the latest. */
export function atTerminal(service: TestService, args: string[], cwd: string) {
  const words = [process.execPath, cliPath, ...args].map((word) => `'${word}'`);
  const line = `stty cols 120 rows 50; exec ${words.join(' ')}`;
  const scriptArgs =
    process.platform === 'darwin'
      ? ['-q', '/dev/null', 'sh', '-c', line]
      : ['-qefc', line, '/dev/null'];
  const env = { ...service.env, TERM: 'xterm', SHELL: '/bin/sh', NO_COLOR: undefined };
  const child = execa('script', scriptArgs, { cwd, env, extendEnv: false, reject: false });
  onTestFinished(() => void child.kill());
  let raw = '';
  child.stdout.setEncoding('utf8').on('data', (chunk) => {
    raw += chunk;
  });
  const screen = () => stripVTControlCharacters(raw);
  return {
    /** All that was written, with its escape sequences. */
    raw: () => raw,
    screen,
    sees: (text: string) => until(`"${text}"`, () => screen().includes(text), 120_000),
    type: (keys: string) => child.stdin.write(keys),
    async exitCode() {
      let hasEnded = false;
      void child.then(() => {
        hasEnded = true;
      });
      await until('the command to end', () => hasEnded, 120_000).catch((error) => {
        throw new Error(`${error.message} The terminal shows:\n${screen().slice(-2000)}`);
      });
      return (await child).exitCode;
    },
  };
}
