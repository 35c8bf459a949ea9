import { createParser } from 'eventsource-parser';
import type { Usage } from '../../budgets/prices';
import { callLimits } from '../call-limits';
import type { Format } from '../formats/format';

/** Watches a reply go by, whether it is server-sent events, a JSON array of events, or one object. */
export interface Meter {
  feed(chunk: Uint8Array): void;
  /** The reply has arrived whole. */
  end(): void;
  result(): Metered;
}

export interface Metered {
  /** `null` until the provider has given its last word. A count from midway is too low. */
  usage: Usage | null;
  cut: boolean;
  responseId: string | null;
}

export function createMeter(format: Format): Meter {
  const result: Metered = { usage: null, cut: false, responseId: null };
  const decoder = new TextDecoder();
  let kind: 'events' | 'json' | null = null;
  let json = '';
  let unreadBytes = 0;
  let soFar: Usage | null = null;
  let finished = false;

  function observe(event: unknown): void {
    const reading = format.observe(event, soFar);
    soFar = reading.usage ?? soFar;
    finished ||= reading.finished ?? false;
    result.cut ||= reading.cut ?? false;
    result.responseId = reading.responseId ?? result.responseId;
    // No call uses nothing: a server that says so does not count.
    const counted = reading.usage && Object.values(reading.usage).some((tokens) => tokens > 0);
    if (finished && counted) result.usage = soFar;
  }

  const events = createParser({
    onEvent({ data }) {
      unreadBytes = 0;
      observe(parseJson(data));
    },
  });

  return {
    result: () => result,
    feed(chunk) {
      unreadBytes += chunk.length;
      if (unreadBytes > callLimits.meteredBytes) return;
      const text = decoder.decode(chunk, { stream: true });
      const first = text.trimStart()[0];
      if (first) kind ??= first === '{' || first === '[' ? 'json' : 'events';
      if (kind === 'json') json += text;
      else events.feed(text);
    },
    end() {
      if (kind !== 'json') return events.feed('\n\n');
      const whole = parseJson(json);
      finished = !Array.isArray(whole);
      for (const event of Array.isArray(whole) ? whole : [whole]) observe(event);
    },
  };
}

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return null;
  }
}
