import { AlertDialog } from 'radix-ui';
import { type ReactNode, useState } from 'react';
import { Button } from './button';
import { Shade } from './dialog';
import { Failure } from './labelled';

interface Props {
  trigger: ReactNode;
  title: string;
  /** Names the consequence. */
  label: string;
  variant: 'primary' | 'danger';
  act(): Promise<unknown>;
  /** What it asks for besides a yes. */
  fields?: ReactNode;
  children: ReactNode;
}

/** Asks before it acts, and stays open to show a failure. */
export function Confirm({
  trigger,
  title,
  label,
  variant,
  act,
  fields,
  children,
}: Props): ReactNode {
  const [state, setState] = useState<{ open: boolean; busy?: boolean; error?: unknown }>({
    open: false,
  });

  async function confirm(): Promise<void> {
    if (state.busy) return;
    setState({ open: true, busy: true });
    try {
      await act();
      setState({ open: false });
    } catch (error) {
      setState({ open: true, error });
    }
  }

  return (
    <AlertDialog.Root open={state.open} onOpenChange={(open) => setState({ open })}>
      <AlertDialog.Trigger asChild>{trigger}</AlertDialog.Trigger>
      <AlertDialog.Portal>
        <Shade />
        <AlertDialog.Content
          aria-modal
          className="panel fixed inset-x-4 top-1/4 z-50 mx-auto max-w-md space-y-3 p-5 shadow-xl"
        >
          <AlertDialog.Title className="font-semibold text-lg tracking-tight">
            {title}
          </AlertDialog.Title>
          <AlertDialog.Description className="text-muted">{children}</AlertDialog.Description>
          {fields}
          <Failure error={state.error} />
          <div className="flex flex-wrap justify-end gap-2 pt-2">
            <AlertDialog.Cancel asChild>
              <Button>Go back</Button>
            </AlertDialog.Cancel>
            <Button variant={variant} aria-disabled={state.busy} onClick={confirm}>
              {label}
            </Button>
          </div>
        </AlertDialog.Content>
      </AlertDialog.Portal>
    </AlertDialog.Root>
  );
}
