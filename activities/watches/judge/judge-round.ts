import type { Collected } from '@countersign/workflows/protocol/record';
import type { Source } from '@countersign/workflows/protocol/source';
import type { Tools } from '@countersign/workflows/rules/watch/acts';
import { whyOffDuty } from '@countersign/workflows/rules/watch/calendar';
import type { Answer } from '@countersign/workflows/rules/watch/coverage';
import { decide, type Judgement, type Situation } from '@countersign/workflows/rules/watch/decide';
import { offDutyFindings } from '@countersign/workflows/rules/watch/findings';
import { surveyOf } from '@countersign/workflows/rules/watch/survey';
import { windowOf } from '@countersign/workflows/rules/watch/windows';
import { digestOfBytes } from '../../ledger/digest';
import { lookupRows, normalize } from '../../sources/normalize';
import type { Lookup } from './evaluate-rule';
import { playbookInputs } from './playbook-inputs';
import { readRecords } from './read-records';

export type { Judgement };

export interface RoundInputs extends Situation {
  collected: Collected[];
}

/** With no I/O and no clock: the same inputs give the same Judgement, whatever their order. */
export function judgeRound(inputs: RoundInputs): Judgement {
  const { watch, at, state } = inputs;
  const offDuty = whyOffDuty(watch, at);
  if (offDuty) {
    return {
      findings: offDutyFindings(offDuty),
      decisions: [],
      rejections: [],
      acts: [],
      state,
      objects: [],
    };
  }
  const answers = watch.sources.map((source) => answerOf(inputs, source));
  const lookups = new Map(
    answers
      .filter(({ source }) => source.lookup)
      .map((answer) => [answer.source.name, lookupOf(inputs, answer)]),
  );
  const judged = answers.map((answer) => {
    const read = readRecords(watch, answer, lookups);
    const rejected = [...answer.rejected, ...read.rejected].sort((a, b) => a.line - b.line);
    return { rejected, survey: surveyOf({ ...answer, rejected }, read.readings, state, at) };
  });
  const tools: Tools = {
    fingerprint: (text) => digestOfBytes(text).slice(-32),
    inputsOf: (level, facts) => playbookInputs(watch, level, facts),
  };
  return decide(
    inputs,
    judged.map(({ survey }) => survey),
    judged.map(({ rejected }) => rejected),
    tools,
  );
}

function answerOf(inputs: RoundInputs, source: Source): Answer {
  const collected =
    inputs.collected.find((each) => each.source === source.name) ?? unanswered(inputs, source);
  return { source, collected, ...normalize(inputs.watch, source, collected) };
}

/** Nothing pushed is a whole answer. Nothing collected is not. */
function unanswered({ state, at }: RoundInputs, source: Source): Collected {
  return {
    version: 1,
    source: source.name,
    window: windowOf(state, source, at),
    rows: [],
    unreadable: [],
    shortcoming: source.push ? null : { code: 'down', text: 'It was not collected in this Round.' },
    table: false,
    modifiedAt: null,
    memo: {},
  };
}

function lookupOf({ watch, state, at }: RoundInputs, answer: Answer): Lookup {
  const failed = surveyOf(answer, [], state, at).coverage.shortcoming !== null;
  const rows = lookupRows(answer.collected, watch);
  return { rows: failed && rows.length === 0 ? null : rows, failed };
}
