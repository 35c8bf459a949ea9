import { existsSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, isAbsolute, join, resolve } from 'node:path';
import { mapSecretFiles } from '@countersign/activities/documents/secret-files';
import { replaceWords } from '@countersign/activities/sources/shell-words';
import type { JsonObject } from '@countersign/workflows/protocol/capability';
import type { Agent, Definition } from '@countersign/workflows/protocol/definitions';
import type { GoalFile } from '@countersign/workflows/protocol/goal';
import type { Pack } from '@countersign/workflows/protocol/pack';
import type { Source } from '@countersign/workflows/protocol/source';

export function resolvePath(folder: string, path: string): string {
  if (path === '~' || path.startsWith('~/')) return join(homedir(), path.slice(1));
  return resolve(folder, path);
}

export function isFile(path: string): boolean {
  try {
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

/** As git has it: a scheme, or a colon before any slash, as in `git@host:team/app`. */
export function isGitUrl(git: string): boolean {
  return /^[^/~.][^/]*:/.test(git);
}

/** The service stands in another folder, so it is given absolute paths. */
export function resolveDefinition(definition: Definition, folder: string): Definition {
  const resolved = mapSecretFiles(definition, (file) => resolvePath(folder, file));
  if (resolved.kind === 'agent') return resolveAgent(resolved, folder);
  if (resolved.kind === 'pack') return resolvePack(resolved, folder);
  if (resolved.kind === 'playbook')
    return { ...resolved, goal: resolveTemplatedGoal(resolved.goal, folder) };
  if (resolved.kind === 'watch') {
    return {
      ...resolved,
      sources: resolved.sources.map((source) => resolveSource(source, folder)),
    };
  }
  if (resolved.kind !== 'settings' || !resolved.repositories) return resolved;
  const repositories = resolved.repositories.map((listed) =>
    /^(?:\.\.?|~)(?:\/|$)/.test(listed) ? resolvePath(folder, listed) : listed,
  );
  return { ...resolved, repositories };
}

export function resolveGoal(goal: GoalFile, folder: string): GoalFile {
  const { workspace, adopt } = goal;
  const resolved = { ...goal, attach: goal.attach.map((path) => resolvePath(folder, path)) };
  if (workspace?.git && !isGitUrl(workspace.git)) {
    resolved.workspace = { ...workspace, git: resolvePath(folder, workspace.git) };
  }
  if (adopt) {
    resolved.adopt = adopt.map((step) =>
      step.capability === 'files.export' && typeof step.with.to === 'string'
        ? { ...step, with: { ...step.with, to: resolveTemplate(folder, step.with.to) } }
        : step,
    );
  }
  return resolved;
}

/** A Playbook's Goal is checked only once its inputs are filled in, so here it is plain JSON. */
function resolveTemplatedGoal(goal: JsonObject, folder: string): JsonObject {
  const { workspace, attach, adopt } = goal;
  const resolved = { ...goal };
  if (isObject(workspace) && typeof workspace.git === 'string') {
    const { git } = workspace;
    const isLocal = !git.startsWith('${{') && !isGitUrl(git.split('${{')[0] ?? '');
    if (isLocal) resolved.workspace = { ...workspace, git: resolveTemplate(folder, git) };
  }
  if (Array.isArray(attach)) {
    resolved.attach = attach.map((path) =>
      typeof path === 'string' ? resolveTemplate(folder, path) : path,
    );
  }
  if (Array.isArray(adopt)) {
    resolved.adopt = adopt.map((step) =>
      isObject(step) &&
      step.capability === 'files.export' &&
      isObject(step.with) &&
      typeof step.with.to === 'string'
        ? { ...step, with: { ...step.with, to: resolveTemplate(folder, step.with.to) } }
        : step,
    );
  }
  return resolved;
}

function isObject(value: JsonObject[string] | undefined): value is JsonObject {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** A source's command starts in an empty folder, so `data.csv` can only be what lies beside the file. */
function resolveSource(source: Source, folder: string): Source {
  const { file, command, mounts } = source;
  const beside = (word: string): string => {
    const path = resolvePath(folder, word);
    const isPath = /^(?:\.\.?|~)\/./.test(word)
      ? existsSync(path)
      : /[./]/.test(word) && isFile(path);
    return isPath && !isAbsolute(word) ? path : word;
  };
  return {
    ...source,
    ...(file && { file: resolvePath(folder, file) }),
    ...(command && { command: replaceWords(command, beside) }),
    ...(mounts && { mounts: mounts.map((path) => resolvePath(folder, path)) }),
  };
}

/** The part from the first `${{` on is the service's to evaluate, and is left as it is. */
function resolveTemplate(folder: string, path: string): string {
  const start = path.indexOf('${{');
  if (start === -1) return resolvePath(folder, path);
  return resolvePath(folder, `${path.slice(0, start)}_`).slice(0, -1) + path.slice(start);
}

function resolveAgent(agent: Agent, folder: string): Agent {
  return {
    ...agent,
    ...(agent.command && { command: resolveCommand(agent.command, folder) }),
    mounts: agent.mounts.map((path) => resolvePath(folder, path)),
  };
}

/** A server has no checkout, so `./data` can only mean what lies beside the file. */
function resolvePack(pack: Pack, folder: string): Pack {
  if (!pack.mcp.command) return pack;
  const command = resolveCommand(pack.mcp.command, folder).map((word) =>
    /^(?:\.\.?|~)(?:\/|$)/.test(word) ? resolvePath(folder, word) : word,
  );
  return { ...pack, mcp: { ...pack.mcp, command } };
}

const interpreter = /^(node|tsx|deno|bun|python[\d.]*|uv|(ba|z|da)?sh|ruby|perl|php)$/;
export const scriptName = /\.([cm]?[jt]s|py|sh|bash|rb|pl|php)$/;

/**
 * A bare name is taken from beside the file only where it is the script being run. In
 * `[prettier, index.js]` it means the checkout's file, even if the user's own lies here too.
 */
function resolveCommand(words: string[], folder: string): string[] {
  const first = words.findIndex((word) => scriptName.test(word));
  const isRun =
    first === 0 || words.slice(0, first).some((word) => interpreter.test(basename(word)));
  return words.map((word, index) => {
    const isScript = (index === first && isRun) || (index === 0 && word.includes('/'));
    const mayBeHere = /^(\.\.?|~)\//.test(word) || (isScript && !isAbsolute(word));
    return mayBeHere && isFile(resolvePath(folder, word)) ? resolvePath(folder, word) : word;
  });
}
