import { rm, writeFile } from 'node:fs/promises';
import { homedir } from 'node:os';
import { join, relative } from 'node:path';
import { CountersignError, messageOf } from '@countersign/workflows/protocol/errors';
import type { DefinitionChange } from '@countersign/workflows/protocol/views';
import type { Command } from 'commander';
import { unwrap } from '../api/client';
import { connectOrStart } from '../api/start-service';
import { detectAgents } from '../detect/agents';
import { defaultsFile } from '../detect/defaults-file';
import { detectProject } from '../detect/project';
import { readDocuments } from '../files/read-documents';
import { offerCertification } from '../follow/follow-certification';
import { hasTerminal } from '../follow/prompts';
import { print, wantsJson } from '../output';
import { colorsFor } from '../render/colors';
import { renderInit } from '../render/init';
import { applyDefinitions } from '../submit/apply-definitions';
import { describePending } from '../submit/print-changes';
import { DEFAULTS_FILE, repositoryAround } from '../submit/repository';

export function register(program: Command): void {
  program
    .command('init')
    .description(`look at this repository, your agents and your keys, and write ${DEFAULTS_FILE}`)
    .option('--force', 'replace the file, and stored definitions of the same names')
    .action(async (options: { force?: boolean }, command: Command) => {
      const force = options.force === true;
      const repository = await repositoryAround(process.cwd());
      const path = join(repository ?? process.cwd(), DEFAULTS_FILE);
      const file = relative(process.cwd(), path);
      const project = repository === null ? null : await detectProject(repository);
      const found = detectAgents(process.env, homedir());
      await write(file, defaultsFile(project, found), force);

      const { changes, kept } = await store(file, force);
      const advice = [...(project?.advice ?? []), ...found.advice, ...kept];
      const agents = found.agents.map(({ name }) => name);
      const certify = agents.map((name) => `countersign agent certify ${name}`);
      const { setup = null, checks = [], hosts = [] } = project ?? {};
      print(
        command,
        { file: path, repository, setup, checks, hosts, agents, changes, advice, certify },
        () => renderInit({ file, project, found, advice }, colorsFor(process.stdout)),
      );
      const applied = changes.filter(({ kind }) => kind === 'agent').map(({ name }) => name);
      if (!wantsJson(command) && hasTerminal()) await offerCertification(applied);
    });
}

async function write(file: string, text: string, force: boolean): Promise<void> {
  try {
    // Removed and made anew, since a link that came with the repository could lead anywhere.
    if (force) await rm(file, { force: true });
    await writeFile(file, text, { flag: 'wx' });
  } catch (error) {
    const exists = error instanceof Error && 'code' in error && error.code === 'EEXIST';
    throw new CountersignError(
      'refused',
      exists
        ? `${file} is already there. Use it with \`countersign apply ${file}\`, or replace it with --force.`
        : `${file} cannot be written (${messageOf(error)}). Check the folder's permissions.`,
    );
  }
}

/** Definitions serve every repository, so one that the user has tuned is not replaced unasked. */
async function store(
  file: string,
  force: boolean,
): Promise<{ changes: DefinitionChange[]; kept: string[] }> {
  const { definitions } = await readDocuments([file]);
  if (definitions.length === 0) return { changes: [], kept: [] };
  try {
    const api = await connectOrStart();
    const planned = force ? [] : await applyDefinitions(api, definitions, true);
    const tuned = planned.filter(({ change }) => change === 'updated');
    const rest = definitions.filter(
      ({ value }) => !tuned.some(({ kind, name }) => kind === value.kind && name === value.name),
    );
    const kept = tuned.map(
      ({ kind, name }) =>
        `The stored ${kind} "${name}" differs, and was kept. To replace it: countersign apply ${file}`,
    );
    const changes = await applyDefinitions(api, rest, false);
    const pending = describePending(changes);
    return pending ? { changes: [], kept: [...kept, pending] } : { changes, kept };
  } catch (thrown) {
    const error = unwrap(thrown);
    if (!(error instanceof CountersignError)) throw error;
    throw new CountersignError(
      error.code,
      `${error.message}\n${file} is written, but not applied. Afterwards, run: countersign apply ${file}`,
    );
  }
}
