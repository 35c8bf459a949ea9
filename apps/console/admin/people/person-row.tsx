import { OWNER_EMAIL, type UserView } from '@countersign/workflows/protocol/people';
import { useMutation } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { Holdings } from '../../account/holdings';
import { useApi } from '../../client/api';
import { useRefresh } from '../../client/use-refresh';
import { Button } from '../../ui/button';
import { Confirm } from '../../ui/confirm';
import { Failure } from '../../ui/labelled';
import { Badge } from '../../ui/tone';
import { Untrusted } from '../../ui/untrusted';
import type { Reach } from './grant-fields';
import { InvitationLink } from './invite-form';
import { PersonEditor } from './person-editor';

export function PersonRow({ user, reach }: { user: UserView; reach: Reach }): ReactNode {
  const [isEditing, setEditing] = useState(false);
  const invite = useMutation(useApi().user.invite.mutationOptions(useRefresh()));
  const { email, status, manageable } = user;
  return (
    <li aria-label={email} className="space-y-3 px-4 py-3">
      <div className="grid items-center gap-x-4 gap-y-2 sm:grid-cols-[1fr_1fr_15rem]">
        <div className="min-w-0">
          <p className="flex items-center gap-2 font-medium">
            <Untrusted>{user.name}</Untrusted>
            {status === 'invited' && <Badge tone="waiting" label="Invited" />}
            {status === 'disabled' && <Badge tone="plain" label="Disabled" />}
          </p>
          <p className="text-muted text-sm">{email}</p>
        </div>
        <div className="flex flex-wrap gap-1.5">
          <Holdings roles={user.roles} groups={user.groups} />
          <Holdings {...user.mapped} source="single sign-on" />
        </div>
        <div className="flex gap-2 sm:justify-end">
          {manageable && status === 'invited' && (
            <Button size="small" onClick={() => invite.mutate({ email })}>
              Invite again
            </Button>
          )}
          <Button size="small" aria-expanded={isEditing} onClick={() => setEditing(!isEditing)}>
            {isEditing ? 'Close' : 'Edit'}
          </Button>
          {manageable && email !== OWNER_EMAIL && <Switch user={user} />}
        </div>
      </div>
      <Failure error={invite.error} />
      {invite.data && status === 'invited' && <InvitationLink invitation={invite.data} />}
      {isEditing && (
        <PersonEditor user={user} reach={reach}>
          {reach.isOwner && status === 'active' && email !== OWNER_EMAIL && (
            <Confirm
              trigger={<Button size="small">Reset their sign-in</Button>}
              title={`Reset the sign-in of ${email}?`}
              label="Reset it and invite them"
              variant="danger"
              act={() => invite.mutateAsync({ email, reset: true })}
            >
              For someone who is locked out. Their password, single sign-on, sessions and tokens end
              at once, and you get a new invitation to send them.
            </Confirm>
          )}
        </PersonEditor>
      )}
    </li>
  );
}

function Switch({ user: { email, status } }: { user: UserView }): ReactNode {
  const api = useApi();
  const refresh = useRefresh();
  const disable = useMutation(api.user.disable.mutationOptions(refresh));
  const enable = useMutation(api.user.enable.mutationOptions(refresh));
  const isDisabled = status === 'disabled';
  const verb = isDisabled ? 'Enable' : 'Disable';
  return (
    <Confirm
      trigger={<Button size="small">{verb}</Button>}
      title={`${verb} ${email}?`}
      label={`${verb} them`}
      variant={isDisabled ? 'primary' : 'danger'}
      act={() => (isDisabled ? enable : disable).mutateAsync({ email })}
    >
      {isDisabled
        ? 'They get their roles back, and can sign in by password or single sign-on. Their old tokens stay revoked.'
        : 'This removes them from every project. Their sign-ins, tokens and links end at once, and their votes on open gates no longer count. What they decided before stays on record, and you can enable them again.'}
    </Confirm>
  );
}
