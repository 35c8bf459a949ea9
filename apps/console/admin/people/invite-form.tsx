import type { Invitation } from '@countersign/workflows/protocol/people';
import { useMutation } from '@tanstack/react-query';
import Link from 'next/link';
import type { ReactNode } from 'react';
import { useApi } from '../../client/api';
import { useRefresh } from '../../client/use-refresh';
import { Button } from '../../ui/button';
import { Command } from '../../ui/command';
import { Failure, Form, Input } from '../../ui/labelled';
import { Notice } from '../../ui/notice';
import { GroupsField, groupsIn, type Reach, RoleFields, roleIn } from './grant-fields';

export function InviteForm({ reach }: { reach: Reach }): ReactNode {
  const add = useMutation(useApi().user.add.mutationOptions(useRefresh()));
  function send(field: (name: string) => string, form: HTMLFormElement): void {
    const who = { email: field('email'), name: field('name').trim() || undefined };
    add.mutate(
      { ...who, ...roleIn(field), groups: groupsIn(field) },
      { onSuccess: () => form.reset() },
    );
  }
  return (
    <Form aria-label="Invite someone" className="panel space-y-3 p-4" onSend={send}>
      <div className="grid items-end gap-3 sm:grid-cols-3 lg:auto-cols-auto lg:grid-flow-col lg:grid-cols-none">
        <Input label="Email" name="email" type="email" autoComplete="off" required />
        <Input label="Name" name="name" autoComplete="off" maxLength={100} />
        <RoleFields reach={reach} />
        {reach.everywhere && <GroupsField />}
        <Button type="submit" variant="primary" className="h-9" disabled={add.isPending}>
          Invite
        </Button>
      </div>
      <Failure error={add.error} />
      {add.data && <InvitationLink invitation={add.data} />}
      {add.data?.selfApproval && (
        <Notice tone="waiting">
          Where no rule says otherwise, people may still approve their own Goals. To end that, turn
          off <code>selfApproval</code> in the{' '}
          <Link href="/admin/settings" prefetch={false} className="link">
            settings
          </Link>
          .
        </Notice>
      )}
    </Form>
  );
}

export function InvitationLink({ invitation }: { invitation: Invitation }): ReactNode {
  const { email, link, whyNoLink } = invitation;
  return (
    <div role="status" className="space-y-1.5 text-sm">
      <p>
        {link ? `Send this link to ${email}. It works once, within 7 days.` : `Saved. ${whyNoLink}`}
      </p>
      {link && <Command>{link}</Command>}
    </div>
  );
}
