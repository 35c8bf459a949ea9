import type { Sandbox } from '../sandbox/sandbox';
import { GRACE_MS } from '../work/shift';
import type { Drill } from './cancel-drill';

const headStartMs = 1000;
const exitCodes = { stopped: 201, ignored: 202 } as const;

/**
 * Runs inside the sandbox, where the program's processes can be signalled and the time that a
 * sandbox takes to start does not count. Descriptor 3 is inherited, so `close` waits for the children too.
 */
const source = `
const [program, ...words] = process.argv.slice(1);
const child = require('node:child_process').spawn(program, words, {
  detached: true,
  stdio: ['inherit', 'inherit', 'inherit', 'pipe'],
});
const signal = (name) => { try { process.kill(-child.pid, name); } catch {} };
const end = (code) => { signal('SIGKILL'); process.exit(code); };
let asked = false;
child.stdio[3].resume();
child.on('error', () => end(127));
child.on('exit', (code) => asked || end(code === 0 ? 0 : Math.min(code ?? 128, 200)));
child.on('close', () => end(${exitCodes.stopped}));
process.on('SIGTERM', () => end(143));
setTimeout(() => {
  asked = true;
  signal('SIGTERM');
  setTimeout(end, ${GRACE_MS}, ${exitCodes.ignored});
}, ${headStartMs});
`;

/** A command agent is sent SIGTERM, with the rest of its process group. */
export const cancelProgram: Drill = async (run, request, settle) => {
  const exits: Promise<{ exitCode: number | null }>[] = [];
  const sandbox: Sandbox = {
    ...request.sandbox,
    start(launch) {
      const through = [process.execPath, '-e', source, '--'];
      const started = request.sandbox.start({ ...launch, through });
      exits.push(started.exited);
      return started;
    },
  };
  const result = await run({ ...request, sandbox });
  const exitCode = (await exits[0])?.exitCode;
  if (exitCode === exitCodes.stopped) settle('stopped');
  if (exitCode === exitCodes.ignored) settle('ignored');
  return result;
};
