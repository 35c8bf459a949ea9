import type { Sandbox } from '../sandbox/sandbox';
import { GRACE_MS } from '../work/shift';
import type { Drill } from './cancel-drill';

const headStartMs = 1000;
const promptMs = 500;
const exitCodes = { stopped: 201, ignored: 202 } as const;

/**
 * Runs inside the sandbox, where the program's processes can be signalled and the time that a
 * sandbox takes to start does not count. Descriptor 3 is inherited, so `close` waits for the children too.
 */
const source = `
const fs = require('node:fs');
const [program, ...words] = process.argv.slice(1);
const child = require('node:child_process').spawn(program, words, {
  detached: true,
  stdio: ['inherit', 'inherit', 'inherit', 'pipe'],
});
const orFalse = (look) => { try { return look(); } catch { return false; } };
const signal = (name) => orFalse(() => process.kill(-child.pid, name));
const end = (code) => { signal('SIGKILL'); process.exit(code); };
const isDeaf = () => {
  const [, mask] = /SigIgn:\\s*\\w*(\\w{4})/.exec(fs.readFileSync('/proc/' + child.pid + '/status', 'utf8'));
  return (parseInt(mask, 16) & (1 << 14)) !== 0;
};
const wroteAfter = (ms) =>
  fs.readdirSync('.', { recursive: true }).some((path) => fs.lstatSync(path).mtimeMs > ms);
let lateFromMs = null;
let deaf = false;
child.stdio[3].resume();
child.on('error', () => end(127));
child.on('exit', (code) => lateFromMs || end(Math.min(code ?? 128, 200)));
child.on('close', (code) => {
  if (Date.now() < lateFromMs) end(deaf ? Math.min(code ?? 128, 200) : ${exitCodes.stopped});
  if (deaf || (code === 0 && orFalse(() => wroteAfter(lateFromMs)))) end(${exitCodes.ignored});
  // A late success may be a tidy stop, or the end of its work. Nothing shows which.
  end(code === 0 ? 0 : ${exitCodes.stopped});
});
process.on('SIGTERM', () => end(143));
setTimeout(() => {
  deaf = orFalse(isDeaf);
  lateFromMs = Date.now() + ${promptMs};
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
