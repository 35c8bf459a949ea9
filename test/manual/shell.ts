import { forEachChild, parse } from 'unbash';
import { scripts } from '../../package.json';
import { checkCommand } from './commands';
import { checkPath } from './links';
import { checkCurl } from './requests';

export function checkShell(script: string): void {
  for (const words of commandsIn(script)) checkWords(words);
}

export function checkWords(words: string[], { isWhole = true } = {}): void {
  const [program, ...rest] = words[0] === 'npx' ? words.slice(1) : words;
  for (const word of rest) checkPath(word);
  if (program === 'countersign') checkCommand(rest, { isWhole });
  if (program === 'curl' && isWhole) checkCurl(rest);
  if (program === 'npm' && rest[0] === 'run' && rest[1] && !Object.hasOwn(scripts, rest[1])) {
    throw new Error(`package.json has no script ${rest[1]}`);
  }
}

/** The words of each command, also of those in pipes and `$(…)`, with assigned variables filled in. */
export function commandsIn(script: string): string[][] {
  const variables = new Map<string, string>();
  const commands: string[][] = [];
  // What `export` is given is an assignment, whose value is a word.
  const fill = ({ value }) =>
    typeof value === 'string'
      ? value.replace(/\$(\w+)/g, (all, name) => variables.get(name) ?? all)
      : fill(value);

  function visit(node): void {
    if (node.errors?.length) throw new Error(`This is not shell: ${node.errors[0].message}`);
    if (node.type === 'Assignment') variables.set(node.name, fill(node.value));
    if (node.type === 'Command' && node.name) commands.push([node.name, ...node.args].map(fill));
    forEachChild(node, visit);
  }
  visit(parse(script));
  return commands;
}
