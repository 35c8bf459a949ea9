import type { Policy, PolicyCase, Rule } from '@countersign/workflows/protocol/policy';
import { variablesAt } from '@countersign/workflows/protocol/variables';
import { didYouMean } from '../documents/did-you-mean';
import { wordIssue } from '../documents/explain-issue';
import { fieldsOf, schemaAt } from '../documents/kinds';
import type { Complaint } from '../documents/problem';
import { checkCondition } from './check-condition';
import { schemaOfGate } from './variable-types';

/** What its schema cannot tell: the types in each `when`, and the facts of each case. */
export function checkPolicy({ rules, tests = [] }: Policy): Complaint[] {
  const under = (list: string, index: number, complaints: Complaint[]): Complaint[] =>
    complaints.map(({ field, message }) => ({ field: [list, index, ...field], message }));
  return [
    ...rules.flatMap((rule, index) =>
      under('rules', index, checkRule(rule, rules.slice(0, index))),
    ),
    ...tests.flatMap((test, index) => under('tests', index, checkCase(test, rules))),
  ];
}

function checkRule({ name, gates, when, effect }: Rule, earlier: Rule[]): Complaint[] {
  const complaints: Complaint[] = [];
  if (earlier.some((rule) => rule.name === name)) {
    const message = 'An earlier rule has this name, and a verdict must tell them apart. Rename one';
    complaints.push({ field: ['name'], message });
  }
  if (effect === 'allow' && gates.includes('question')) {
    const message = 'An `allow` cannot answer a question. Take question out of `gates`';
    complaints.push({ field: ['gates'], message });
  }
  if (effect === 'allow' && gates.includes('unknown')) {
    const message = 'An `allow` cannot say whether a step happened. Take unknown out of `gates`';
    complaints.push({ field: ['gates'], message });
  }
  const message = when && gates.map((gate) => checkCondition(when, gate)).find(Boolean);
  if (message) complaints.push({ field: ['when'], message });
  return complaints;
}

function checkCase({ gate, facts, rule }: PolicyCase, rules: Rule[]): Complaint[] {
  const names = [...rules.map(({ name }) => name), 'default'];
  if (rule !== undefined && !names.includes(rule)) {
    const message = `This policy has no such rule. ${didYouMean(rule, names)}Name one of its rules, or default`;
    return [{ field: ['rule'], message }];
  }
  const issues = variablesAt[gate].safeParse(facts, { error: wordIssue }).error?.issues ?? [];
  return issues.flatMap((issue): Complaint[] => {
    const field = ['facts', ...issue.path];
    if (issue.code !== 'unrecognized_keys') return [{ field, message: issue.message }];
    const known = fieldsOf(schemaAt(schemaOfGate(gate), issue.path));
    return issue.keys.map((key) => ({
      field: [...field, key],
      message: `The ${gate} gate has no such fact. ${didYouMean(key, known)}Here it has ${known.join(', ')}`,
    }));
  });
}
