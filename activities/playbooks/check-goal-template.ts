import type { JsonObject } from '@countersign/workflows/protocol/capability';
import { messageOf } from '@countersign/workflows/protocol/errors';
import type { Submission } from '@countersign/workflows/protocol/goal';
import type { InputType, Playbook } from '@countersign/workflows/protocol/playbook';
import type { InputView } from '@countersign/workflows/protocol/playbook-views';
import { variableOf } from '@countersign/workflows/rules/playbook';
import { checkTeam } from '../definitions/team-roster';
import { type Complaint, type FieldPath, fieldName } from '../documents/problem';
import { createCompiler, type Expression, summaryOf } from '../expressions/expression';
import { compilePattern } from '../expressions/pattern';
import { nodesOf, pathOf } from '../expressions/syntax';
import { filledAt, parseGoal } from './goal-template';
import { inputsOf, unknownInput } from './inputs';
import { expressionsIn, isUnclosed, mapTexts } from './templates';

const celTypes: Record<InputType, string> = {
  string: 'string',
  integer: 'double',
  number: 'double',
  boolean: 'bool',
};

const atAdoption = {
  goal: { id: 'string', title: 'string', brief: 'string', domain: 'string', project: 'string' },
  artifact: { summary: 'string', agent: 'string' },
};

/** The fields that say what a Goal may reach. Whoever gives an input is no admin. */
const grants =
  /^(?:workspace\.(?:git|network|write)|connections|capabilities|adopt\[\d+\]\.(?:capability|with\.repository))(?:\[|$)/;

/** What is wrong with a Playbook's `goal`, whatever the inputs will be. */
export function checkGoalTemplate(playbook: Playbook): Complaint[] {
  const inputs = inputsOf(playbook);
  const complaints = checkOwnFields(playbook);
  const open = new Set<string>();
  mapTexts(playbook.goal, (text, field) => {
    if (!text.includes('${{')) return text;
    if (filledAt(field) !== 'never') open.add(fieldName(field));
    const message = problemOfText(text, field, inputs, isGrant(playbook, field));
    if (message) complaints.push({ field, message });
    return text;
  });
  const parsed = parseGoal(playbook, withoutPaths(playbook.goal));
  if (!Array.isArray(parsed))
    return [...complaints, ...checkPatterns(parsed), ...checkTeam(parsed)];
  // What a template will give is checked at each start.
  const fixed = parsed.filter(({ field }) => !open.has(fieldName(field)));
  return [...complaints, ...fixed];
}

function checkOwnFields({ goal }: Playbook): Complaint[] {
  return ['kind', 'project', 'version', 'dirty']
    .filter((field) => Object.hasOwn(goal, field))
    .map((field) => ({
      field: [field],
      message: "A Playbook's Goal has no such field. Remove it",
    }));
}

/** The CLI turns each path into an upload, after this check. */
function withoutPaths(goal: JsonObject): JsonObject {
  if (!Array.isArray(goal.attach)) return goal;
  return { ...goal, attach: goal.attach.filter((entry) => typeof entry !== 'string') };
}

function checkPatterns({ done }: Submission): Complaint[] {
  return done.checks.flatMap(({ expect = '' }, at) => {
    try {
      compilePattern(expect);
      return [];
    } catch (error) {
      return [{ field: ['done', 'checks', at, 'expect'], message: messageOf(error) }];
    }
  });
}

function isGrant({ goal: { adopt } }: Playbook, field: FieldPath): boolean {
  if (!/^adopt\[\d+\]\.with\.to$/.test(fieldName(field))) return grants.test(fieldName(field));
  const step = Array.isArray(adopt) ? adopt[Number(field[1])] : null;
  return step instanceof Object && Reflect.get(step, 'capability') === 'files.export';
}

function problemOfText(
  text: string,
  field: FieldPath,
  inputs: InputView[],
  grant: boolean,
): string | null {
  const when = filledAt(field);
  if (when === 'never') return problemOfCommand(text, field);
  if (field[0] === 'attach') return 'A file is uploaded by `apply`, so its path takes no template';
  if (isUnclosed(text)) return 'A `${{` here is never closed. Add `}}`';
  const names = inputs.map(({ name }) => name);
  const types = {
    inputs: Object.fromEntries(inputs.map(({ name, type }) => [name, celTypes[type]])),
  };
  const variables = when === 'adoption' ? { ...types, ...atAdoption } : types;
  for (const source of expressionsIn(text)) {
    try {
      const expression = createCompiler(variables, { loopDepth: 0 })(source);
      if (/^(?:list|map|\$)/.test(expression.type))
        return 'A template gives text, a number or a boolean';
      const free = grant && freeTextIn(expression, inputs);
      if (free)
        return `This says what the Goal may reach, so it cannot take free text. Give the input "${free}" its \`options\``;
    } catch (error) {
      const unknown = inputsNamedIn(source).find((name) => !names.includes(name));
      if (unknown) return unknownInput(unknown, names).replace(/^It/, 'The Playbook');
      return `${summaryOf(error)}. A template here may use ${Object.keys(variables).join(', ')}`;
    }
  }
  return null;
}

function problemOfCommand(text: string, field: FieldPath): string | null {
  const source = expressionsIn(text).find((each) => /\binputs\b/.test(each));
  if (source === undefined) return null;
  const variable = `"$${variableOf(inputsNamedIn(source)[0] ?? 'name')}"`;
  return field.at(-1) === 'expect'
    ? `An input is never spliced into a pattern. Test it in \`run\`, as with: grep -F -- ${variable}`
    : `An input is never spliced into a command, where it could run as code. Write ${variable}, with the quotes`;
}

function inputsNamedIn(source: string): string[] {
  return [...source.matchAll(/\binputs\.(\w+)/g)].map(([, name = '']) => name);
}

/** An input of free text that the expression may read. `inputs["name"]` may read any. */
function freeTextIn({ ast }: Expression, inputs: InputView[]): string | undefined {
  const paths = nodesOf(ast)
    .map(pathOf)
    .filter((path) => path?.[0] === 'inputs');
  const named = paths.flatMap((path) => (path?.length === 2 ? (path[1] ?? []) : []));
  const readsAny = paths.filter((path) => path?.length === 1).length > named.length;
  return inputs.find(
    ({ name, type, options }) =>
      type === 'string' && !options && (readsAny || named.includes(name)),
  )?.name;
}
