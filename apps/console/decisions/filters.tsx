import type { DecidedBy, Decider } from '@countersign/workflows/protocol/decision-views';
import { Decision, GateKind } from '@countersign/workflows/protocol/gate';
import { visibleLine } from '@countersign/workflows/rules/visible-text';
import { useQuery } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { useApi } from '../client/api';
import { Input, Select } from '../ui/labelled';
import { gateKindLabels, gateStates } from '../ui/states';
import { periodsAt } from './periods';
import type { Question } from './use-question';

const OTHER_DAYS = 'Choose the days…';

const deciderLabels: Record<DecidedBy, string> = {
  people: 'Any person',
  rule: 'A rule',
  override: 'An admin’s override',
  nobody: 'Nobody: it lapsed',
};

function Period({ days, ask }: Question): ReactNode {
  const periods = periodsAt(new Date());
  const [isChoosing, setChoosing] = useState(false);
  const usual = periods.find(({ from, to }) => from === days.from && to === days.to);
  const label = isChoosing || !usual ? OTHER_DAYS : usual.label;

  function choose(chosen: string): void {
    const period = periods.find((each) => each.label === chosen);
    setChoosing(!period);
    if (period) ask({ from: period.from, to: period.to });
  }

  return (
    <>
      <Select label="Period" value={label} onChange={(event) => choose(event.target.value)}>
        {periods.map((period) => (
          <option key={period.label}>{period.label}</option>
        ))}
        <option>{OTHER_DAYS}</option>
      </Select>
      {label === OTHER_DAYS && (
        <div className="order-last col-span-2 grid grid-cols-2 gap-3">
          {(['from', 'to'] as const).map((end) => (
            <Input
              key={end}
              label={end === 'from' ? 'From' : 'To'}
              type="date"
              defaultValue={days[end]}
              onChange={(event) => {
                setChoosing(true);
                ask({ [end]: event.target.value });
              }}
            />
          ))}
        </div>
      )}
    </>
  );
}

/** It offers the people in the answer, since only admins may list everybody. */
function Who({
  filter: { person, by },
  ask,
  deciders,
}: Question & { deciders: Decider[] }): ReactNode {
  const people = new Map(deciders.flatMap(({ email, name }) => (email ? [[email, name]] : [])));
  if (person && !people.has(person)) people.set(person, person);
  return (
    <Select
      label="Decided by"
      value={person ?? by ?? ''}
      onChange={({ target: { value } }) =>
        ask(people.has(value) ? { person: value, by: '' } : { person: '', by: value })
      }
    >
      <option value="">Anyone</option>
      {Object.entries(deciderLabels).map(([id, label]) => (
        <option key={id} value={id}>
          {label}
        </option>
      ))}
      {[...people].map(([email, name]) => (
        <option key={email} value={email}>
          {visibleLine(name === email ? name : `${name} (${email})`, 120)}
        </option>
      ))}
    </Select>
  );
}

export function Filters({
  question,
  deciders,
}: {
  question: Question;
  deciders: Decider[];
}): ReactNode {
  const { filter, ask } = question;
  const { data: projects = [] } = useQuery(useApi().project.list.queryOptions());
  const names = new Set([...projects.map(({ name }) => name), filter.project ?? []].flat());
  const choices = [
    ['status', 'Outcome', Decision.shape.status.options.map((id) => [id, gateStates[id].label])],
    ['kind', 'Kind of gate', GateKind.options.map((id) => [id, gateKindLabels[id]])],
    ['project', 'Project', [...names].map((name) => [name, name])],
  ] as const;
  return (
    <fieldset
      aria-label="Filters"
      className="grid min-w-0 grid-cols-2 gap-3 md:grid-cols-5 print:hidden"
    >
      <Period {...question} />
      <Who {...question} deciders={deciders} />
      {choices
        .filter(([name]) => name !== 'project' || names.size > 1)
        .map(([name, label, options]) => (
          <Select
            key={name}
            label={label}
            value={filter[name] ?? ''}
            onChange={(event) => ask({ [name]: event.target.value })}
          >
            <option value="">Any</option>
            {options.map(([id, text]) => (
              <option key={id} value={id}>
                {text}
              </option>
            ))}
          </Select>
        ))}
    </fieldset>
  );
}
