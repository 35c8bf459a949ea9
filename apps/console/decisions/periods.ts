// Days begin at midnight in the viewer's zone, as the times on the page do.

/** Both days are included. An empty one leaves that end open. */
export interface Days {
  from: string;
  to: string;
}

function dayOf(year: number, month: number, day: number): string {
  return new Date(Date.UTC(year, month, day)).toISOString().slice(0, 10);
}

/** The usual periods, as days, so that a link means the same when it is opened next month. */
export function periodsAt(now: Date): (Days & { label: string })[] {
  const [year, month, day] = [now.getFullYear(), now.getMonth(), now.getDate()];
  const months = (label: string, first: number, count: number): Days & { label: string } => ({
    label,
    from: dayOf(year, first, 1),
    to: dayOf(year, first + count, 0),
  });
  return [
    { label: 'Any time', from: '', to: '' },
    { label: 'Last 7 days', from: dayOf(year, month, day - 6), to: dayOf(year, month, day) },
    months('This month', month, 1),
    months('Last month', month - 1, 1),
    months('Last quarter', month - (month % 3) - 3, 3),
    months('This year', 0, 12),
    months('Last year', -12, 12),
  ];
}

function midnight(day: string, daysLater: number): string | undefined {
  if (!/^[1-8]\d{3}-\d\d-\d\d$/.test(day)) return undefined;
  const date = new Date(`${day}T00:00`);
  date.setDate(date.getDate() + daysLater);
  return Number.isNaN(date.getTime()) ? undefined : date.toISOString();
}

export function momentsOf({ from, to }: Days): { since?: string; until?: string } {
  return { since: midnight(from, 0), until: midnight(to, 1) };
}

/** ` from Nov 1, 2026 to Nov 30, 2026`, or nothing. */
export function describeDays(days: Days): string {
  return Object.entries(days)
    .map(([end, day]) => {
      const at = midnight(day, 0);
      if (!at) return '';
      return ` ${end === 'to' && !days.from ? 'up to' : end} ${new Date(at).toLocaleDateString(undefined, { dateStyle: 'medium' })}`;
    })
    .join('');
}
