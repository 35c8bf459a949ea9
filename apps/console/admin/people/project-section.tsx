import type { UserView } from '@countersign/workflows/protocol/people';
import { EVERY_PROJECT } from '@countersign/workflows/rules/rights';
import { plural } from '@countersign/workflows/rules/wording';
import { useMutation } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { useApi } from '../../client/api';
import { useRefresh } from '../../client/use-refresh';
import { Button } from '../../ui/button';
import { Failure, Form, Input } from '../../ui/labelled';
import { Section } from '../../ui/page';

interface Props {
  names: string[];
  users: UserView[];
  mayAdd: boolean;
}

export function ProjectSection({ names, users, mayAdd }: Props): ReactNode {
  const add = useMutation(useApi().project.add.mutationOptions(useRefresh()));
  const membersOf = (name: string): number =>
    users.filter(
      ({ status, roles, mapped }) =>
        status !== 'disabled' &&
        [...roles, ...mapped.roles].some(({ project }) => [name, EVERY_PROJECT].includes(project)),
    ).length;
  return (
    <Section title="Projects">
      <div className="panel divide-y">
        {names.map((name) => (
          <p key={name} className="flex justify-between gap-3 px-4 py-2.5">
            <span className="font-medium">{name}</span>
            <span className="shrink-0 text-muted text-sm">{plural(membersOf(name), 'member')}</span>
          </p>
        ))}
        {mayAdd && (
          <Form
            className="space-y-3 p-4"
            onSend={(field, form) =>
              add.mutate({ name: field('name') }, { onSuccess: () => form.reset() })
            }
          >
            <div className="grid items-end gap-3 sm:grid-cols-4">
              <Input label="New project" name="name" autoComplete="off" required />
              <Button type="submit" className="h-9 justify-self-start" disabled={add.isPending}>
                Add the project
              </Button>
            </div>
            <Failure error={add.error} />
          </Form>
        )}
      </div>
    </Section>
  );
}
