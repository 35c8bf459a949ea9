import { type ChildProcess, spawn } from 'node:child_process';
import { z } from 'zod';

export interface Job {
  program: 'git' | 'rm';
  args: string[];
  env: Record<string, string | undefined>;
  input: Uint8Array | string;
  timeoutMs: number;
  maxOutputBytes: number;
}

const Reply = z.object({
  id: z.number(),
  /** Why git did not start, such as `ENOENT`. */
  errorCode: z.string().optional(),
  exitCode: z.number().nullable(),
  stdout: z.instanceof(Buffer),
  stderr: z.instanceof(Buffer),
  timedOut: z.boolean(),
  cut: z.boolean(),
});
type Reply = z.infer<typeof Reply>;

/**
 * A small process that starts git, and rm, for us. A fork blocks for longer the larger its parent is, and a
 * Goal runs git some forty times. It also ends git when we die, even by SIGKILL.
 */
const source = `
const { spawn } = require('node:child_process');
const running = new Set();
const end = (git, signal) => { try { process.kill(-git.pid, signal); } catch {} };

process.on('message', ({ id, program, args, env, input, timeoutMs, maxOutputBytes }) => {
  const reply = { id, timedOut: false, cut: false };
  // With a session of its own, ssh has no terminal to ask at, and one signal ends all helpers.
  const git = spawn(program, args, { env, detached: true });
  running.add(git);
  const timer = setTimeout(() => { reply.timedOut = true; end(git, 'SIGKILL'); }, timeoutMs);
  const keep = (stream) => {
    const chunks = [];
    let room = maxOutputBytes;
    stream.on('data', (chunk) => {
      if (room > 0) chunks.push(chunk.subarray(0, room));
      room -= chunk.length;
      if (room < 0 && !reply.cut) { reply.cut = true; end(git, 'SIGTERM'); }
    });
    return chunks;
  };
  const [stdout, stderr] = [keep(git.stdout), keep(git.stderr)];
  git.stdin.on('error', () => {}).end(input);
  git.on('error', (error) => { reply.errorCode = error.code; });
  git.on('close', (exitCode) => {
    clearTimeout(timer);
    running.delete(git);
    const output = { stdout: Buffer.concat(stdout), stderr: Buffer.concat(stderr) };
    process.send({ ...reply, exitCode, ...output }, () => {});
  });
});

// SIGTERM first, on which git removes its lock files.
process.on('disconnect', () => {
  for (const git of running) end(git, 'SIGTERM');
  setTimeout(() => { for (const git of running) end(git, 'SIGKILL'); process.exit(); }, 2000).unref();
});
`;

type Runner = (job: Job) => Promise<Reply>;

let current: Runner | null = null;

export function runProgram(job: Job): Promise<Reply> {
  current ??= startRunner();
  return current(job);
}

function startRunner(): Runner {
  const child = spawn(process.execPath, ['--title=countersign-git', '--eval', source], {
    cwd: '/',
    env: { NODE_ENV: 'production' },
    detached: true,
    serialization: 'advanced',
    stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
  });
  const waiting = new Map<number, { resolve(reply: Reply): void; reject(error: Error): void }>();
  let lastId = 0;

  const runner: Runner = (job) =>
    new Promise((resolve, reject) => {
      lastId += 1;
      waiting.set(lastId, { resolve, reject });
      holdOpen(child, true);
      child.send({ id: lastId, ...job });
    });

  child.on('message', (message) => {
    const reply = Reply.parse(message);
    waiting.get(reply.id)?.resolve(reply);
    waiting.delete(reply.id);
    holdOpen(child, waiting.size > 0);
  });
  const onGone = (): void => {
    if (current === runner) current = null;
    for (const { reject } of waiting.values()) reject(new Error('The process that runs git died'));
    waiting.clear();
  };
  child.on('error', onGone).on('exit', onGone);
  return runner;
}

/** An idle runner must not keep a command from exiting. */
function holdOpen(child: ChildProcess, hold: boolean): void {
  for (const handle of [child, child.channel]) {
    if (hold) handle?.ref();
    else handle?.unref();
  }
}
