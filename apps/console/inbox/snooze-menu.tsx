import type { GateSummary } from '@countersign/workflows/protocol/views';
import { visibleLine } from '@countersign/workflows/rules/visible-text';
import { AlarmClock } from 'lucide-react';
import type { ReactNode } from 'react';
import { Button } from '../ui/button';
import { Menu } from '../ui/menu';
import { formatTime } from '../ui/time';
import { snoozeTimes } from './snooze-times';

interface Props {
  gate: GateSummary;
  open: boolean;
  onOpenChange(open: boolean): void;
  /** Moves the focus, in place of its return to the button. */
  onClosed?(): void;
  onSnooze(until: string | null): void;
}

export function SnoozeMenu({ gate, onSnooze, onClosed, ...state }: Props): ReactNode {
  const times = snoozeTimes(new Date(), gate.expiresAt);
  const back = { id: 'back', label: 'Bring it back now', onSelect: () => onSnooze(null) };
  const later = times.map(({ label, until }) => ({
    id: label,
    label: (
      <>
        {label} <span className="text-muted">{formatTime(until, 'short')}</span>
      </>
    ),
    onSelect: () => onSnooze(until),
  }));
  return (
    <Menu
      {...state}
      onCloseAutoFocus={(event) => {
        if (onClosed) event.preventDefault();
        onClosed?.();
      }}
      trigger={
        <Button
          variant="quiet"
          className="size-8 px-0!"
          title="Snooze"
          aria-label={`Snooze: ${visibleLine(gate.title, 80)}`}
        >
          <AlarmClock />
        </Button>
      }
      heading={times.length > 0 ? 'Snooze, for you alone' : 'Too close to its deadline to snooze'}
      items={gate.snoozedUntil ? [back, ...later] : later}
    />
  );
}
