import { zoneNamed } from '@countersign/workflows/rules/wall-clock';
import { formatDuration } from '@countersign/workflows/rules/wording';
import { type ReactNode, useEffect, useState } from 'react';

// Times arrive from the API after the page has loaded, so they are always worded by the browser, in
// the viewer's zone.

const MINUTE_MS = 60_000;
const HOUR_MS = 60 * MINUTE_MS;
const DAY_MS = 24 * HOUR_MS;

const formats = {
  full: {
    year: 'numeric',
    month: 'short',
    day: 'numeric',
    hour: 'numeric',
    minute: '2-digit',
    second: '2-digit',
    timeZoneName: 'short',
  },
  short: { month: 'short', day: 'numeric', hour: 'numeric', minute: '2-digit' },
  clock: { hour: '2-digit', minute: '2-digit', second: '2-digit', hourCycle: 'h23' },
  day: { weekday: 'short', month: 'short', day: 'numeric' },
} satisfies Record<string, Intl.DateTimeFormatOptions>;

type Format = keyof typeof formats;

export function formatTime(at: string, format: Format): string {
  return new Date(at).toLocaleString(undefined, formats[format]);
}

export function viewersZone(): string {
  // A browser that cannot tell calls it `Etc/Unknown`.
  return zoneNamed(Intl.DateTimeFormat().resolvedOptions().timeZone) ?? 'UTC';
}

/** A moment as the service writes it into a sentence. One in quotes is somebody's own text. */
const MOMENT = /"?\b\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3}Z/g;

export function inViewersZone(sentence: string): string {
  return sentence.replace(MOMENT, (at) =>
    at.startsWith('"') || Number.isNaN(Date.parse(at)) ? at : formatTime(at, 'full'),
  );
}

function useNow(everyMs: number): number {
  const [, setTicks] = useState(0);
  useEffect(() => {
    const timer = setInterval(() => setTicks((ticks) => ticks + 1), everyMs);
    return () => clearInterval(timer);
  }, [everyMs]);
  return Date.now();
}

function roughly(ms: number): string {
  if (ms < HOUR_MS) return `${Math.round(ms / MINUTE_MS)}m`;
  if (ms < 2 * DAY_MS) return `${Math.round(ms / HOUR_MS)}h`;
  return `${Math.round(ms / DAY_MS)} days`;
}

export function Time({ at, format }: { at: string; format: Format }): ReactNode {
  return (
    <time dateTime={at} title={formatTime(at, 'full')}>
      {formatTime(at, format)}
    </time>
  );
}

export function Ago({ at }: { at: string }): ReactNode {
  const ms = useNow(MINUTE_MS / 4) - Date.parse(at);
  return (
    <time dateTime={at} title={formatTime(at, 'full')} className="whitespace-nowrap">
      {ms < MINUTE_MS ? 'just now' : `${roughly(ms)} ago`}
    </time>
  );
}

/** How long is left. It takes on a colour in the last day. */
export function TimeLeft({ until }: { until: string }): ReactNode {
  const ms = Date.parse(until) - useNow(MINUTE_MS / 4);
  return (
    <time
      dateTime={until}
      title={formatTime(until, 'full')}
      className={`whitespace-nowrap ${ms < DAY_MS ? 'font-medium text-waiting' : ''}`}
    >
      {ms < MINUTE_MS ? 'Due now' : `${roughly(ms)} left`}
    </time>
  );
}

export function Due({ at }: { at: string }): ReactNode {
  const ms = Date.parse(at) - useNow(MINUTE_MS / 4);
  return (
    <time dateTime={at} title={formatTime(at, 'full')} className="whitespace-nowrap">
      {ms < MINUTE_MS ? 'within a minute' : `in ${roughly(ms)}`}
    </time>
  );
}

export function Elapsed({ since }: { since: string }): ReactNode {
  const seconds = Math.max(0, Math.floor((useNow(1000) - Date.parse(since)) / 1000));
  return formatDuration(seconds * 1000);
}
