import {
  mkdirSync,
  mkdtempSync,
  readFileSync,
  realpathSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { createSandboxes } from '@countersign/activities/sandbox/create-sandboxes';
import { entriesOf } from '@countersign/activities/sandbox/host-paths';
import {
  type Command,
  type CommandResult,
  runCommand,
} from '@countersign/activities/sandbox/run-command';
import type { Sandbox, Sandboxes, SandboxRequest } from '@countersign/activities/sandbox/sandbox';
import { homeAt } from '@countersign/activities/service/home';
import { onTestFinished } from 'vitest';

/** A made-up machine for one test: a user's home with a data folder in it, and real sandboxes. */
export interface Bench {
  root: string;
  userHome: string;
  dataFolder: string;
  checkout: string;
  home: string;
  /** The service's environment, which a test may change before it opens a sandbox. */
  env: NodeJS.ProcessEnv;
  sandboxes: Sandboxes;
  /** Paths are relative to `root`. Files are executable. Both answer the absolute path. */
  write(name: string, text: string): string;
  link(name: string, target: string): string;
  open(request?: Partial<SandboxRequest>): Promise<Sandbox>;
}

export function makeBench(dataFolderName = 'user/.countersign'): Bench {
  const root = realpathSync(mkdtempSync(join(tmpdir(), 'bench-')));
  onTestFinished(() => rmSync(root, { recursive: true, force: true }));
  const [userHome, dataFolder] = [join(root, 'user'), join(root, dataFolderName)];
  const [checkout, home] = [join(dataFolder, 'scratch/checkout'), join(dataFolder, 'scratch/home')];
  for (const folder of [userHome, checkout, home]) mkdirSync(folder, { recursive: true });
  const { PATH, COUNTERSIGN_BWRAP } = process.env;
  const env = { PATH, COUNTERSIGN_BWRAP, HOME: userHome };
  const sandboxes = createSandboxes({ home: homeAt(dataFolder), env });
  const place = (name: string, make: (path: string) => void): string => {
    mkdirSync(dirname(join(root, name)), { recursive: true });
    make(join(root, name));
    return join(root, name);
  };
  return {
    ...{ root, userHome, dataFolder, checkout, home, env, sandboxes },
    write: (name, text) => place(name, (path) => writeFileSync(path, text, { mode: 0o755 })),
    link: (name, target) => place(name, (path) => symlinkSync(target, path)),
    async open(request) {
      const sandbox = await sandboxes.open({
        confined: true,
        checkout,
        home,
        mounts: [],
        ...request,
      });
      onTestFinished(sandbox.close);
      return sandbox;
    },
  };
}

export function sh(
  sandbox: Sandbox,
  script: string,
  more?: Partial<Command>,
): Promise<CommandResult> {
  const signal = new AbortController().signal;
  return runCommand(sandbox, { command: ['sh', '-c', script], env: {}, signal, ...more });
}

/** The command lines, as the host sees them, of the living processes that hold `marker`. */
export function processesWith(marker: string): string[] {
  return entriesOf('/proc')
    .filter((folder) => /\d$/.test(folder))
    .map((folder) => {
      try {
        return readFileSync(join(folder, 'cmdline'), 'utf8').replaceAll('\0', ' ').trim();
      } catch {
        return '';
      }
    })
    .filter((line) => line.includes(marker));
}
