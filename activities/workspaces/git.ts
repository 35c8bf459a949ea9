import { CountersignError } from '@countersign/workflows/protocol/errors';
import { runProgram } from './runner';

type Variables = Record<string, string | undefined>;

export interface GitOptions {
  input?: Uint8Array | string;
  env?: Variables;
  timeoutMs?: number;
  maxOutputBytes?: number;
}

export interface GitResult {
  ok: boolean;
  exitCode: number | null;
  stdout: Buffer;
  stderr: string;
  timedOut: boolean;
  /** The output passed `maxOutputBytes`, and `stdout` is its start. */
  cut: boolean;
}

/** Git, bound to an environment and a place. */
export interface Git {
  /** Answers a failure instead of throwing it. */
  attempt(args: string[], options?: GitOptions): Promise<GitResult>;
  bytes(args: string[], options?: GitOptions): Promise<Buffer>;
  /** The output, without the last newline. */
  text(args: string[], options?: GitOptions): Promise<string>;
  with(env: Variables): Git;
  in(folder: string): Git;
}

const defaultTimeoutMs = 15 * 60_000;
const defaultMaxOutputBytes = 512 * 1024 * 1024;

const alwaysSet = [
  'core.hooksPath=/dev/null',
  'core.fsmonitor=false',
  'core.quotePath=false',
  'gc.autoDetach=false',
  'maintenance.auto=false',
];

/** Git that reads no configuration, attributes or ignore rules of the user or the machine. */
export function isolatedGit(env: Variables): Git {
  return bind(
    '/',
    ['core.attributesFile=/dev/null', 'core.excludesFile=/dev/null', 'safe.directory=*'],
    {
      PATH: env.PATH ?? process.env.PATH,
      HOME: env.HOME,
      GIT_CONFIG_GLOBAL: '/dev/null',
      GIT_CONFIG_NOSYSTEM: '1',
      GIT_ATTR_NOSYSTEM: '1',
    },
  );
}

const keptGitVariable = /^GIT_(?:SSH|SSL_|PROXY_|HTTP_|ASKPASS$|EXEC_PATH$|CONFIG_(?!PARAMETERS))/;

/** Git with the user's configuration: their credential helpers, ssh, proxies and ignore rules. */
export function usersGit(env: Variables): Git {
  // Inside a hook, GIT_DIR and its kin would point every command at another repository.
  const kept = Object.entries(env).filter(
    ([name]) => !name.startsWith('GIT_') || keptGitVariable.test(name),
  );
  return bind('/', [], { PATH: process.env.PATH, ...Object.fromEntries(kept) });
}

function bind(cwd: string, settings: string[], env: Variables): Git {
  const prefix = [...alwaysSet, ...settings].flatMap((setting) => ['-c', setting]);

  function attempt(args: string[], options: GitOptions = {}): Promise<GitResult> {
    return run(['-C', cwd, ...prefix, ...args], { ...options, env: { ...env, ...options.env } });
  }

  async function bytes(args: string[], options?: GitOptions): Promise<Buffer> {
    const result = await attempt(args, options);
    if (result.ok) return result.stdout;
    throw new Error(`git ${args[0]} failed: ${complaintOf(result)}`);
  }

  return {
    attempt,
    bytes,
    text: async (args, options) => (await bytes(args, options)).toString().replace(/\n$/, ''),
    with: (more) => bind(cwd, settings, { ...env, ...more }),
    in: (folder) => bind(folder, settings, env),
  };
}

async function run(args: string[], options: GitOptions): Promise<GitResult> {
  const { errorCode, exitCode, stdout, stderr, timedOut, cut } = await runProgram({
    program: 'git',
    args,
    env: {
      ...options.env,
      LC_ALL: 'C',
      GIT_ALLOW_PROTOCOL: 'file:git:http:https:ssh',
      GIT_NO_REPLACE_OBJECTS: '1',
      GIT_OPTIONAL_LOCKS: '0',
      GIT_TERMINAL_PROMPT: '0',
      GCM_INTERACTIVE: 'never',
      SSH_ASKPASS_REQUIRE: 'never',
    },
    input: options.input ?? '',
    timeoutMs: options.timeoutMs ?? defaultTimeoutMs,
    maxOutputBytes: options.maxOutputBytes ?? defaultMaxOutputBytes,
  });
  if (errorCode === 'ENOENT') {
    throw new CountersignError('unavailable', 'git is not on the PATH. Install git 2.32 or later.');
  }
  if (errorCode) throw new Error(`git could not be started: ${errorCode}`);
  return { ok: exitCode === 0 && !cut, exitCode, stdout, stderr: stderr.toString(), timedOut, cut };
}

/** What git said about a failure, on one line. */
export function complaintOf(result: GitResult): string {
  if (result.timedOut) return 'it did not answer in time';
  if (result.cut) return 'its output was too large';
  const lines = result.stderr
    .split('\n')
    .map((line) => line.replace(/^(?:fatal|error): /, '').trim())
    .filter((line) => line !== '' && !line.startsWith('hint:'));
  return lines.join(' ').replace(/\.$/, '').slice(0, 600) || `exit code ${result.exitCode}`;
}
