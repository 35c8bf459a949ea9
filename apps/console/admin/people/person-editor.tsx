import type { UserView } from '@countersign/workflows/protocol/people';
import { useMutation } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { projectLabel } from '../../account/holdings';
import { useApi } from '../../client/api';
import { useRefresh } from '../../client/use-refresh';
import { Button } from '../../ui/button';
import { Confirm } from '../../ui/confirm';
import { Failure, Form } from '../../ui/labelled';
import { GroupsField, groupsIn, type Reach, RoleFields, roleIn } from './grant-fields';

interface Props {
  user: UserView;
  reach: Reach;
  /** More buttons. */
  children: ReactNode;
}

export function PersonEditor({ user, reach, children }: Props): ReactNode {
  const set = useMutation(useApi().user.set.mutationOptions(useRefresh()));
  const { email } = user;
  const removable = user.roles.filter(({ project }) => reach.projects.includes(project));
  const row = 'grid items-end gap-3 sm:grid-cols-3';
  return (
    <div className="space-y-3 rounded-md border bg-sunken p-3">
      <Form className={row} onSend={(field) => set.mutate({ email, ...roleIn(field) })}>
        <RoleFields reach={reach} held={removable[0]} />
        <Button type="submit" className="h-9 justify-self-start" disabled={set.isPending}>
          Set role
        </Button>
      </Form>
      {reach.everywhere && (
        <Form className={row} onSend={(field) => set.mutate({ email, groups: groupsIn(field) })}>
          <div className="sm:col-span-2">
            <GroupsField key={user.groups.join()} groups={user.groups} />
          </div>
          <Button type="submit" className="h-9 justify-self-start" disabled={set.isPending}>
            Save groups
          </Button>
        </Form>
      )}
      <div className="flex flex-wrap gap-2 empty:hidden">
        {removable.map(({ project, role }) => (
          <Confirm
            key={project}
            trigger={<Button size="small">Remove from {projectLabel(project)}</Button>}
            title={`Remove ${email} from ${projectLabel(project)}?`}
            label="Remove them"
            variant="danger"
            act={() => set.mutateAsync({ email, project, role: null })}
          >
            They lose the {role} role there, and votes on open gates that rested on it.
          </Confirm>
        ))}
        {children}
      </div>
      <Failure error={set.error} />
    </div>
  );
}
