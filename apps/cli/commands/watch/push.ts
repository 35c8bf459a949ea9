import { CountersignError } from '@countersign/workflows/protocol/errors';
import { limits } from '@countersign/workflows/protocol/limits';
import { plural } from '@countersign/workflows/rules/wording';
import type { Command } from 'commander';
import { connect } from '../../api/client';
import { nonEmpty } from '../../arguments';
import { readBytes } from '../../files/read-bytes';
import { printRound, untilClosed } from '../../follow/follow-round';
import { print } from '../../output';
import { aboutWatch, type InProject } from './project';

interface Options extends InProject {
  source?: string;
  key?: string;
  wait?: boolean;
}

export function register(watch: Command): void {
  aboutWatch(watch, 'push')
    .description('give rows to a `push` source, which starts a Round')
    .argument('<file>', 'CSV, TSV, JSON or JSON Lines; - for standard input')
    .option('--source <name>', 'needed if the Watch has several')
    .option('--key <key>', 'the same key is taken once', nonEmpty)
    .option('--wait', 'wait for the Round, and show it')
    .action(push);
}

async function push(name: string, file: string, options: Options, command: Command): Promise<void> {
  const { wait, ...rest } = options;
  const bytes = await readBytes(file, limits.artifactBytes).catch((error: unknown) => {
    if (!(error instanceof CountersignError)) throw error;
    throw new CountersignError(error.code, `${file}: ${error.message}.`);
  });
  const api = await connect();
  const pushed = await api.watch.push.mutate({ ...rest, name, base64: bytes.toString('base64') });
  if (wait) {
    await untilClosed(api, pushed.round);
    return printRound(api, command, { id: pushed.round }, false);
  }
  const said = pushed.duplicate
    ? 'That key was pushed before'
    : `Took ${plural(pushed.rows, 'row')}`;
  print(
    command,
    pushed,
    () => `${said}. See the Round with: countersign watch round ${pushed.round}`,
  );
}
