import { CountersignError } from '@countersign/workflows/protocol/errors';
import { DEFAULT_PROJECT } from '@countersign/workflows/protocol/primitives';
import type { Watch } from '@countersign/workflows/protocol/watch';
import type { Command } from 'commander';
import { connect } from '../../api/client';
import { nonEmpty } from '../../arguments';
import { readDocuments } from '../../files/read-documents';
import { isFile, resolveDefinition } from '../../files/resolve-paths';
import { printRound, untilClosed } from '../../follow/follow-round';

interface Options {
  project: string;
  dryRun?: boolean;
  file?: string;
  key?: string;
  all?: boolean;
}

export function register(watch: Command): void {
  watch
    .command('run')
    .description('run a Round now, and show what it decided')
    .argument('<name>', "the Watch's name; with --dry-run, also a file that holds a draft")
    .option('--dry-run', 'show what it would decide, and why, and change nothing')
    .option('--file <file>', 'with --dry-run: the draft of the named Watch')
    .option('--all', 'show every decision with all its reasons')
    .option('--key <key>', 'the same key gives the same Round', nonEmpty)
    .option('--project <name>', "the Watch's project", DEFAULT_PROJECT)
    .action(run);
}

async function run(word: string, options: Options, command: Command): Promise<void> {
  const { dryRun, key, file } = options;
  const namesFile = word.includes('/') || (/\.(?:ya?ml|json)$/i.test(word) && isFile(word));
  if ((namesFile || file) && !dryRun) {
    const message = `A draft can only be tried. Add --dry-run, or first: countersign apply ${file ?? word}`;
    throw new CountersignError('invalid', message);
  }
  const draft = file ? await draftIn(file, word) : namesFile ? await draftIn(word) : undefined;
  const api = await connect();
  const project = draft?.project ?? options.project;
  const name = draft?.name ?? word;
  const { id } = await api.watch.run.mutate({ project, name, dryRun, draft, key });
  await untilClosed(api, id);
  await printRound(api, command, { id }, options.all === true);
}

async function draftIn(file: string, name?: string): Promise<Watch> {
  const { definitions } = await readDocuments([file]);
  const [draft, second] = definitions
    .map(({ value, folder }) => resolveDefinition(value, folder))
    .filter((definition) => definition.kind === 'watch')
    .filter((definition) => name === undefined || definition.name === name);
  if (draft && !second) return draft;
  throw new CountersignError(
    'invalid',
    second
      ? `${file} holds several Watches. Name one: countersign watch run ${second.name} --dry-run --file ${file}`
      : `${file} holds no \`kind: watch\` document${name ? ` named "${name}"` : ''}.`,
  );
}
