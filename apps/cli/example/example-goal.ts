import { join } from 'node:path';
import { Agent } from '@countersign/workflows/protocol/definitions';
import { type Check, Submission } from '@countersign/workflows/protocol/goal';

const descriptions = {
  'text-replacer': 'A program, not a model. It renames by replacing text, wherever it stands.',
  'syntax-renamer':
    'A program, not a model. It parses JavaScript and TypeScript, and renames one declaration ' +
    'by following imports and scopes.',
  'alias-keeper':
    'A program, not a model. It renames as the syntax renamer does, and goes on exporting the ' +
    'old name as a deprecated alias.',
};

/** `bundles` is the folder that holds the built agents. */
export function exampleAgents(bundles: string): Agent[] {
  return Object.entries(descriptions).map(([name, description]) =>
    Agent.parse({
      kind: 'agent',
      name,
      description,
      adapter: 'command',
      command: [process.execPath, join(bundles, `${name}.mjs`)],
      phases: ['propose', 'challenge', 'bid', 'execute'],
      example: true,
    }),
  );
}

export function exampleGoal(repository: string): Submission {
  return Submission.parse({
    kind: 'goal',
    title: 'Rename UserManager to AccountService',
    brief:
      'This is the example, in a generated repository. Its two agents are small programs, not ' +
      'models, so it needs no key and costs nothing. The first replaces text. If its change fails ' +
      'the checks, the second takes over, which understands syntax.',
    constraints: [
      'Names that only look alike stay, such as UserManagerError',
      "Stored sessions hold the string 'UserManager', and must still sign in",
    ],
    domain: 'refactoring',
    agent: 'text-replacer',
    fallback: ['syntax-renamer'],
    // Each of them does the same thing every time, so a second try would gain nothing.
    repairs: 0,
    workspace: { git: repository },
    done: { checks: checksFor('AccountService') },
  });
}

/** examples/rename/arena.yaml is the same Goal, for people to read and run. */
export function exampleArena(repository: string): Submission {
  return Submission.parse({
    kind: 'goal',
    title: 'Rename UserManagerError to AccountError',
    brief:
      'This is the example arena. Its three agents are small programs, not models, so it needs ' +
      'no key and costs nothing. Each proposes without seeing the others, makes its change, and ' +
      'objects to what it finds in theirs. You choose.',
    constraints: ["Released clients match on the string 'UserManagerError', which must stay"],
    domain: 'refactoring',
    arena: { agents: Object.keys(descriptions), trial: true },
    repairs: 0,
    workspace: { git: repository },
    done: { checks: checksFor('AccountError') },
  });
}

function checksFor(name: string): Check[] {
  return [
    { name: 'tests', run: 'node --test', expect: 'pass [1-9]' },
    { name: `exports ${name}`, run: 'node scripts/list-exports.js', expect: `\\b${name}\\b` },
  ];
}
