import { CountersignError } from '@countersign/workflows/protocol/errors';
import { Verb } from '@countersign/workflows/protocol/gate';
import type { LineCommentDraft } from '@countersign/workflows/protocol/line-comment';
import type { Command } from 'commander';
import { type Api, connect } from '../../api/client';
import { askForComment, askToConfirm, hasTerminal } from '../../follow/prompts';
import { readGate } from '../../follow/read-gate';
import { note, print } from '../../output';
import { renderAfterVote } from '../../render/approvals';
import { colorsFor } from '../../render/colors';
import { renderGate } from '../../render/gate';
import { chooseFlag, optionFor } from './choose';
import { parseLineFlag } from './line-flag';

interface Options {
  digest?: string;
  comment?: string;
  choose?: string;
  line?: string[];
}

interface Vote {
  id: string;
  verb: Verb;
  choice: string | undefined;
  comment: string;
  lineComments: LineCommentDraft[] | undefined;
}

const descriptions: Record<Verb, string> = {
  approve: 'sign for exactly what the gate shows',
  reject: 'refuse it',
  revise: 'send it back to the agent, with a comment',
  answer: "answer an agent's question",
};

export function register(parent: Command): void {
  for (const verb of Verb.options) {
    const command = parent
      .command(verb)
      .description(descriptions[verb])
      .argument('<id>')
      .option(
        '--digest <digest>',
        'the digest of the gate as you read it; needed without a terminal',
      )
      .option('--comment <text>', 'kept with the vote, and in the Receipt')
      .action(() => vote(verb, command));
    if (verb === 'approve') command.option(...chooseFlag);
    if (verb === 'answer') command.argument('[text]', 'the answer, in place of --comment');
    else {
      command.option(
        '--line <path:line:text>',
        'a comment on a line of the diff; -LINE for a removed one. Repeat it for more',
        (value: string, earlier: string[] = []) => [...earlier, value],
      );
    }
  }
}

async function vote(verb: Verb, command: Command): Promise<void> {
  const [id = '', text] = command.args;
  const { digest, comment, choose, line } = command.opts<Options>();
  const lineComments = line?.map(parseLineFlag);
  if (text !== undefined && comment !== undefined) {
    throw new CountersignError('invalid', 'Give the answer once: as TEXT, or with --comment.');
  }
  if (digest === undefined && !hasTerminal()) {
    throw new CountersignError(
      'invalid',
      'A vote names the digest of what you read, and there is no terminal here to show it on. ' +
        `Add --digest, which this prints with the gate: countersign gate show ${id}`,
    );
  }
  const api = await connect();
  const intent = { id, verb, choice: choose, comment: text ?? comment ?? '', lineComments };
  const signed = digest === undefined ? await showAndConfirm(api, intent) : { ...intent, digest };
  const gate = await api.gate.vote.mutate(signed);
  print(command, gate, () => renderAfterVote('Your vote counted', gate, colorsFor(process.stdout)));
}

async function showAndConfirm(api: Api, intent: Vote): Promise<Vote & { digest: string }> {
  const { gate, diff } = await readGate(api, intent.id);
  if (gate.status !== 'open') {
    throw new CountersignError(
      'conflict',
      `${gate.id} is already ${gate.status}. See what is open: countersign gate list`,
    );
  }
  if (gate.cannotVote) throw new CountersignError('forbidden', gate.cannotVote);
  const choice = gate.choices.find(({ verb }) => verb === intent.verb);
  if (!choice) {
    const verbs = gate.choices.map(({ verb }) => verb).join(', ');
    throw new CountersignError('invalid', `This ${gate.kind} gate takes one of: ${verbs}.`);
  }
  note(`${renderGate(gate, diff, colorsFor(process.stderr))}\n`);
  const option = intent.verb === 'approve' ? await optionFor(gate, intent.choice) : undefined;
  const isSilent = intent.comment.trim() === '' && !intent.lineComments;
  const comment = isSilent ? await askForComment(gate.kind, choice) : intent.comment;
  // Writing the comment that a vote needs is confirmation enough.
  const wrote = isSilent && choice.needsComment;
  if (comment === null || !(wrote || (await askToConfirm((option ?? choice).label)))) {
    throw new CountersignError('refused', 'No vote was cast. The gate stays open.');
  }
  return { ...intent, choice: option?.id, comment, digest: gate.digest };
}
