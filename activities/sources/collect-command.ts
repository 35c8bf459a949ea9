import { mkdir } from 'node:fs/promises';
import { isAbsolute, join } from 'node:path';
import { commandMounts } from '../agents/command-mounts';
import { isFile } from '../sandbox/host-paths';
import { createKeptOutput } from '../sandbox/kept-output';
import type { Launch, Sandbox } from '../sandbox/sandbox';
import { withEnclosure } from '../work/enclosure';
import { withScratch } from '../work/scratch';
import { readAll } from './bytes';
import { type Collection, type CollectTools, type Gathered, resolveSettings } from './collection';
import { noRows, SourceFault } from './fault';
import { rowsOfText, textOfBytes } from './read-rows';
import { wordsOf } from './shell-words';
import { boundsOf } from './window';

const KEPT_ERROR_BYTES = 64 * 1024;
const SHOWN_ERROR_CHARACTERS = 300;

/** Without it, `curl … | jq …` passes for an empty answer when curl fails. An older dash lacks it. */
const WITH_PIPEFAIL =
  '(set -o pipefail) 2>/dev/null && exec sh -o pipefail -c "$0"; exec bash -o pipefail -c "$0"';

interface Ended {
  exitCode: number | null;
  stdout: Buffer;
  stderr: string;
}

/** Runs in an empty folder of a sandbox, with no network but the hosts that the source lists. */
export async function collectCommand(
  tools: CollectTools,
  collection: Collection,
  written: string | string[],
): Promise<Gathered> {
  const { source, window, ruleNames, signal } = collection;
  const { values, hide } = await resolveSettings(tools.secrets, collection, source.env ?? {});
  const { from, to } = boundsOf(window);
  const command = typeof written === 'string' ? ['sh', '-c', WITH_PIPEFAIL, written] : written;
  const words = wordsOf(written);
  const files = words.filter((word) => isAbsolute(word) && isFile(word));
  const mounts = [...(source.mounts ?? []), ...commandMounts(words), ...files];
  let lastRefusal = '';
  const onActivity = (line: string): void => {
    lastRefusal = line.replace('workspace.network', 'network');
  };
  const session = source.network?.length ? { hosts: source.network, onActivity } : null;
  const ended = await withScratch(tools, async (folder) => {
    const [checkout, home] = [join(folder, 'work'), join(folder, 'home')];
    await Promise.all([mkdir(checkout), mkdir(home)]);
    return withEnclosure(
      tools,
      { sandbox: { confined: true, checkout, home, mounts }, session },
      ({ sandbox, env }) =>
        run(sandbox, {
          command,
          env: { ...env, WINDOW_FROM: from, WINDOW_TO: to, ...values },
          signal,
        }),
    );
  });
  signal.throwIfAborted();
  if (ended.exitCode !== 0)
    throw failureOf(ended.exitCode, tools.secrets.scrub(`${ended.stderr} ${lastRefusal}`));
  const text = hide(textOfBytes(ended.stdout, source.encoding));
  // Unlike an empty file, this is known to be whole: it is JSON Lines with no lines.
  return text.trim() === '' ? noRows(null) : rowsOfText(source, text, ruleNames);
}

/** Not `runCommand`, which takes output well below a source's limit for a flood. */
async function run(sandbox: Sandbox, launch: Launch): Promise<Ended> {
  const started = sandbox.start(launch);
  const errors = createKeptOutput(KEPT_ERROR_BYTES);
  started.stderr.on('data', errors.add);
  started.stdin.end();
  const stdout = await readAll(started.stdout);
  const { exitCode } = await started.exited;
  return { exitCode, stdout, stderr: errors.text() };
}

function failureOf(exitCode: number | null, stderr: string): SourceFault {
  const said = stderr.replace(/\s+/g, ' ').trim().slice(-SHOWN_ERROR_CHARACTERS);
  const advice =
    exitCode === 127
      ? "Install its program on the service's machine, or list it under `mounts`"
      : 'It sees only the files under `mounts`, and the hosts under `network`';
  const how = exitCode === null ? 'was killed' : `exited with ${exitCode}`;
  return new SourceFault('down', `The command ${how}${said && ` (${said})`}. ${advice}.`);
}
