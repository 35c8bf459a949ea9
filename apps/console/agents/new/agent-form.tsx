import type { DefinitionChange } from '@countersign/workflows/protocol/views';
import { useMutation } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { flushSync } from 'react-dom';
import { ChangeNotice } from '../../admin/definitions/change-notice';
import { useApiClient } from '../../client/api';
import { useRefresh } from '../../client/use-refresh';
import { Button } from '../../ui/button';
import { focusFirstFault } from '../../ui/field';
import { Failure, Form } from '../../ui/labelled';
import { AgentFields } from './agent-fields';
import { type Answers, draftAgent, type Faults } from './answers';
import { NextSteps } from './next-steps';
import { type Setting, withSuggestions } from './suggestions';

/** Another program or kind of agent may not speak the API that was chosen for the last. */
function answered(typed: Partial<Answers>, change: Partial<Answers>): Partial<Answers> {
  if (!change.way && !change.profile) return { ...typed, ...change };
  const { provider: _provider, api: _api, ...kept } = typed;
  return { ...kept, ...change };
}

export function AgentForm({
  project,
  setting: now,
}: {
  project: string;
  setting: Setting;
}): ReactNode {
  const client = useApiClient();
  const refresh = useRefresh();
  // Saving adds to it, which must not change what the form suggests.
  const [setting] = useState(now);
  const [typed, setTyped] = useState<Partial<Answers>>({});
  const [faults, setFaults] = useState<Faults>({});
  /** What this page has made, and so may replace. */
  const [own, setOwn] = useState<string[]>([]);
  const answers = withSuggestions(typed, setting);

  const save = useMutation({
    async mutationFn(form: HTMLFormElement): Promise<DefinitionChange[] | null> {
      const refuse = (found: Faults): null => {
        flushSync(() => setFaults(found));
        focusFirstFault(form);
        return null;
      };
      const drafted = draftAgent(answers, project);
      if ('faults' in drafted) return refuse(drafted.faults);
      const definitions = [drafted.provider ?? [], drafted.agent].flat();
      const planned = await client.definition.apply.mutate({ definitions, dryRun: true });
      const idOf = ({ kind, name }: DefinitionChange): string => `${kind} "${name}"`;
      const clash = planned.findLast(
        (each) => each.change === 'updated' && !own.includes(idOf(each)),
      );
      if (clash) return refuse({ name: `The ${idOf(clash)} exists already. Choose another name.` });
      const changes = await client.definition.apply.mutate({ definitions, dryRun: false });
      setOwn([...own, ...changes.map(idOf)]);
      void refresh.onSuccess();
      scrollTo(0, 0);
      return changes;
    },
  });

  if (save.data) {
    const waits = save.data.some(({ gate }) => gate);
    return (
      <>
        <ChangeNotice changes={save.data} />
        {!waits && <NextSteps project={project} name={answers.name.trim()} edit={save.reset} />}
      </>
    );
  }
  function answer(change: Partial<Answers>): void {
    setTyped(answered(typed, change));
    setFaults(Object.fromEntries(Object.entries(faults).filter(([field]) => !(field in change))));
  }
  return (
    <Form
      noValidate
      className="space-y-4"
      onSend={(_field, form) => save.isPending || save.mutate(form)}
    >
      <AgentFields sheet={{ answers, faults, setting, answer }} />
      <Failure error={save.error} />
      <Button type="submit" variant="primary" size="large" aria-disabled={save.isPending}>
        Save and check the agent
      </Button>
    </Form>
  );
}
