import { checkCondition } from '@countersign/activities/policy/check-condition';
import { RuleGate } from '@countersign/workflows/protocol/verdict';
import { commandNames } from './commands';
import { checkJson } from './json';
import { checkLink, checkPath } from './links';
import type { Page, Piece } from './pages';
import { checkRoute } from './requests';
import { checkShell, checkWords, commandsIn } from './shell';
import { checkYaml } from './yaml';

const languages = { sh: checkShell, yaml: checkYaml, json: checkJson };

/** What is wrong with the page, each as `PATH:LINE: MESSAGE`. */
export async function checkPage(page: Page): Promise<string[]> {
  const problems: string[] = [];
  async function check(pieces: Piece[], checkOne: (piece: Piece) => unknown): Promise<void> {
    for (const piece of pieces) {
      try {
        await checkOne(piece);
      } catch (error) {
        problems.push(`${page.path}:${piece.line}: ${error.message}`);
      }
    }
  }
  await check(page.blocks, (block) => checkBlock(block, page));
  await check(page.inlineCode, ({ text }) => checkInline(text.replace(/\s+/g, ' '), page));
  await check(page.links, ({ text }) => checkLink(text, page));
  return problems;
}

function checkBlock({ language, text }: Piece, page: Page): unknown {
  if (!languages[language]) throw new Error(`No check claims a block of ${language ?? 'text'}`);
  return languages[language](text, page);
}

function checkInline(text: string, page: Page): void {
  const [first, second] = text.split(' ');
  checkPath(text);
  if (['countersign', 'npm', 'npx'].includes(first)) checkMention(text);
  else if (second && commandNames.includes(first)) checkMention(`countersign ${text}`);
  else if (/^(GET|POST|PUT|PATCH|DELETE) \//.test(text)) checkRoute(first, second.split('?')[0]);
  else if (page.path === 'docs/policies/conditions.md') checkExpression(text);
}

/** A synopsis is read with all that is optional in it. */
function checkMention(text: string): void {
  for (const words of commandsIn(text.replace(/[[\]…]/g, ''))) {
    checkWords(words, { isWhole: false });
  }
}

function checkExpression(text: string): void {
  const variable = /\b(goal|agent|arena|checks|review|change|plan|spent|raise)\.[a-z]/;
  if (!variable.test(text) || text.startsWith('when:')) return;
  const condition = /^[\w.]+$/.test(text) ? `size([${text}]) == 1` : text;
  const problems = RuleGate.options.map((gate) => checkCondition(condition, gate));
  if (!problems.includes(null)) throw new Error(`No gate takes the condition ${text}`);
}
