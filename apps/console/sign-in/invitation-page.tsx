'use client';

import { useMutation } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { useApi } from '../client/api';
import { forgetAll } from '../client/storage';
import { Button } from '../ui/button';
import { Failure } from '../ui/labelled';
import { Notice } from '../ui/notice';
import { Frame } from './frame';

interface Props {
  code: string;
  email: string;
  signedInAs?: string;
}

/** It takes a click: a mail scanner that runs scripts must not use up someone's only invitation. */
export function InvitationPage({ code, email, signedInAs }: Props): ReactNode {
  const accept = useMutation(
    useApi().auth.signIn.mutationOptions({
      onSuccess: () => {
        forgetAll();
        location.replace('/account');
      },
    }),
  );
  return (
    <Frame title="Invitation" heading="You are invited to Countersign">
      <p className="text-muted">
        This invitation is for <strong className="font-medium text-ink">{email}</strong>, and works
        once. Next you can choose a password.
      </p>
      {signedInAs && (
        <Notice tone="waiting">
          You are signed in as {signedInAs}. If the invitation is for someone else, send it on
          without accepting it.
        </Notice>
      )}
      <Failure error={accept.error} />
      <Button
        variant="primary"
        size="large"
        disabled={accept.isPending || accept.isSuccess}
        onClick={() => accept.mutate({ code })}
      >
        Accept the invitation
      </Button>
    </Frame>
  );
}
