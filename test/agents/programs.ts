import { fileURLToPath } from 'node:url';
import type { ModelApi, Profile } from '@countersign/workflows/protocol/definitions';
import type { ModelCall, Reply, Script } from '../harness/scripted-model';

export const buggy = {
  'sum.js': 'exports.sum = (a, b) => a - b;\n',
  'check.js':
    "require('node:assert').equal(require('./sum.js').sum(2, 3), 5);\nconsole.log('sum is', 2 + 3);\n",
};
export const fixed = 'exports.sum = (a, b) => a + b;\n';
export const summary = 'sum() subtracted. It now adds, and the check passes.';

type ToolCall = NonNullable<Reply['toolCalls']>[number];

export interface Program {
  profile: Profile;
  api: ModelApi;
  model: string;
  /** Models of its own choosing, which it calls for such things as a title. */
  sideModels?: string[];
  /** Its own tools, as it offers them to a model. */
  edit(path: string): ToolCall[];
  shell(command: string): ToolCall;
  /** What it puts before the name of each of the kernel's tools. */
  kernelPrefix: string;
}

const call = (name: string, input: object) => ({ name, arguments: input });

const opencode = {
  profile: 'opencode',
  kernelPrefix: 'countersign_',
  model: 'scripted',
  edit: (filePath) => [call('read', { filePath }), call('write', { filePath, content: fixed })],
  shell: (command) => call('bash', { command, description: 'Run the check' }),
} satisfies Omit<Program, 'api'>;

const geminiTools = {
  edit: (file_path) => [
    call('read_file', { file_path }),
    call('write_file', { file_path, content: fixed }),
  ],
  shell: (command) => call('run_shell_command', { command }),
} satisfies Partial<Program>;

const usual: Program[] = [
  { ...opencode, api: 'openai' },
  {
    profile: 'gemini',
    api: 'gemini',
    model: 'scripted',
    kernelPrefix: 'mcp_countersign_',
    ...geminiTools,
  },
];

const patch = (path: string) =>
  `*** Begin Patch\n*** Update File: ${path}\n@@\n-${buggy['sum.js']}+${fixed}*** End Patch`;

const more: Program[] = [
  {
    profile: 'claude',
    kernelPrefix: 'mcp__countersign__',
    api: 'anthropic',
    model: 'claude-sonnet-4-6',
    edit: (file_path) => [
      call('Read', { file_path }),
      call('Write', { file_path, content: fixed }),
    ],
    shell: (command) => call('Bash', { command }),
  },
  {
    profile: 'codex',
    kernelPrefix: 'mcp__countersign::',
    sideModels: ['gpt-5.6-luna'],
    api: 'openai',
    model: 'scripted',
    edit: (path) => [call('exec_command', { cmd: `apply_patch <<'EOF'\n${patch(path)}\nEOF` })],
    shell: (cmd) => call('exec_command', { cmd }),
  },
  {
    profile: 'qwen',
    kernelPrefix: 'mcp__countersign__',
    api: 'openai',
    model: 'scripted',
    ...geminiTools,
  },
  {
    profile: 'copilot',
    kernelPrefix: 'countersign-',
    api: 'openai',
    model: 'scripted',
    edit: (path) => [call('edit', { path, old_str: 'a - b', new_str: 'a + b' })],
    shell: (command) => call('bash', { command, description: 'Run the check' }),
  },
  { ...opencode, api: 'anthropic' },
  { ...opencode, api: 'gemini' },
];

const all = process.env.COUNTERSIGN_TEST_AGENTS === 'all';

export const programs = all ? [...usual, ...more] : usual;

/** Those that are driven through the kernel too, which takes longer: each program once, or opencode. */
export const kernelPrograms = programs.slice(0, all ? 6 : 1);

/** The service's PATH, as if a user had installed the programs. */
export const pathWithPrograms = [
  ...['usual', 'more'].map((name) =>
    fileURLToPath(new URL(`${name}/node_modules/.bin`, import.meta.url)),
  ),
  process.env.PATH,
].join(':');

/** Edits the file, runs the check, and says so only if the check's output came back. */
export function fixTheBug(program: Program): Script {
  const shell = program.shell('node check.js');
  return (modelCall: ModelCall) => {
    if (!modelCall.tools.includes(shell.name)) return { text: 'Fix the sum' };
    const steps = [...program.edit('/sandbox/checkout/sum.js'), shell];
    const step = steps[modelCall.messages.filter(({ role }) => role === 'tool').length];
    if (step) return { toolCalls: [step] };
    return { text: modelCall.rawBody.includes('sum is 5') ? summary : 'The check did not pass.' };
  };
}
