import { readAnswer } from '@countersign/activities/agents/read-answer';
import { splitLines } from '@countersign/activities/agents/split-lines';
import { chat } from '@countersign/activities/gateway/formats/chat';
import { gemini } from '@countersign/activities/gateway/formats/gemini';
import { messages } from '@countersign/activities/gateway/formats/messages';
import { responses } from '@countersign/activities/gateway/formats/responses';
import { rateLimitWaitMs } from '@countersign/activities/gateway/models/failures';
import { createKeyFilter } from '@countersign/activities/gateway/models/hide-key';
import { createMeter } from '@countersign/activities/gateway/models/meter';
import { KernelRefusal } from '@countersign/activities/kernel/refusal';
import { parseStrictJson } from '@countersign/activities/kernel/strict-json';
import { clausesOf } from '@countersign/activities/search/clauses';
import { Answer } from '@countersign/workflows/protocol/turn';
import { judgeCitation } from '@countersign/workflows/rules/citations';
import { visibleText } from '@countersign/workflows/rules/visible-text';
import { expect } from 'vitest';
import { bytesOf, fuzz } from './fuzz';

function inPieces(text: string): Buffer[] {
  const bytes = bytesOf(text);
  const size = Math.max(7, Math.ceil(bytes.length / 50));
  return Array.from({ length: Math.ceil(bytes.length / size) }, (_, at) =>
    bytes.subarray(at * size, (at + 1) * size),
  );
}

const answers = {
  execute: [
    'Done.\n```json\n{"summary": "Now 42", "citations": ["r1 \\"x\\""],}\n```\n',
    '{"question": "Which?"} // why',
  ],
  propose: [
    '{"proposal": {"summary": "S", "approach": "A", "steps": ["a", {"file": "b"}], "confidence": "80%", "estimate": {"usd": "$1.50", "minutes": 5}}}',
  ],
  challenge: ['[{"proposal": "Proposal B", "severity": "major", "text": "It breaks"}]'],
  bid: ['{"bids": [{"role": "writer", "confidence": 0.5, "depends_on": []}]}'],
  review: ['I think so. {"review": {"Verdict": "pass", "summary": "Fine", "findings": "none"}}'],
};

for (const [phase, samples] of Object.entries(answers)) {
  fuzz(`an answer in the phase ${phase}`, {
    samples,
    read(text) {
      for (const speaker of ['model', 'program']) {
        const end = readAnswer(
          text,
          { phase, capsule: { proposals: [{ id: 'A' }, { id: 'B' }] } },
          speaker,
        );
        if (end.kind === 'answered') Answer.parse(end.answer);
        else expect(end.message.length).toBeLessThan(10_000);
      }
    },
  });
}

fuzz('citations', {
  samples: ['r1 "the quoted words"', 'docs/a b.md'],
  regressions: ['a "'.repeat(100_000).concat('b')],
  read(text) {
    const verdict = judgeCitation(text, [{ cite: 'r1', input: {}, text: '"the quoted words"' }]);
    if (verdict.kind !== 'unread') expect(text.trim().startsWith('r1')).toBe(true);
  },
});

fuzz("a tool's arguments", {
  samples: ['{"a": [1, -2.5e3, true, null], "b": {"c": "\\ud83d\\ude00\\n"}}'],
  read: (text) => expect(parseStrictJson(text)).toEqual(JSON.parse(text)),
  refusal: KernelRefusal,
});

fuzz('a request to search', {
  samples: ['List the open issues, and then send a mailToOwner. 然后关闭 HTTPServer2'],
  read: (text) => expect(clausesOf(text).length).toBeLessThanOrEqual(24),
  longest: 20_000,
});

fuzz('lines of output', {
  samples: ['one\r\ntwo é\n\u001B[2Jthree\u202E'],
  read(text) {
    let longest = 0;
    const lines = splitLines((line) => {
      longest = Math.max(longest, line.length);
      return true;
    }, 100);
    const pieces = inPieces(text);
    for (const piece of pieces) lines.add(piece);
    lines.end();
    expect(longest).toBeLessThanOrEqual(104 + (pieces[0]?.length ?? 0));
    expect(['\u001B', '\u202E'].filter((hidden) => visibleText(text).includes(hidden))).toEqual([]);
  },
});

const events = (...values: object[]) =>
  values.map((value) => `data: ${JSON.stringify(value)}\n\n`).join('');
const usage = { input_tokens: 12, output_tokens: 5 };
const chatReply = {
  choices: [{ finish_reason: 'stop' }],
  usage: { prompt_tokens: 12, completion_tokens: 5, prompt_tokens_details: { cached_tokens: 9 } },
};
const geminiReply = {
  candidates: [{ finishReason: 'STOP' }],
  usageMetadata: { promptTokenCount: 12, cachedContentTokenCount: 9, candidatesTokenCount: 5 },
};
const replies = {
  chat: [chat, `: ping\n${events(chatReply)}data: [DONE]\n\n`, JSON.stringify(chatReply)],
  gemini: [gemini, events(geminiReply), JSON.stringify([geminiReply])],
  messages: [
    messages,
    events(
      {
        type: 'message_start',
        message: {
          usage: {
            ...usage,
            cache_creation_input_tokens: 3,
            cache_creation: { ephemeral_1h_input_tokens: 2 },
          },
        },
      },
      { type: 'message_delta', delta: { stop_reason: 'end_turn' }, usage },
    ),
  ],
  responses: [
    responses,
    events({
      type: 'response.completed',
      response: {
        id: 'r',
        status: 'completed',
        usage: { ...usage, input_tokens_details: { cached_tokens: 9 } },
      },
    }),
  ],
};

for (const [name, [format, ...samples]] of Object.entries(replies)) {
  fuzz(`the usage in a reply of the format ${name}`, {
    samples,
    read(text) {
      const meter = createMeter(format);
      for (const piece of inPieces(text)) meter.feed(piece);
      meter.end();
      const counted = meter.result().usage;
      if (samples.includes(text)) expect(counted.output).toBe(5);
      for (const tokens of Object.values(counted ?? {})) {
        expect(Number.isSafeInteger(tokens) && tokens >= 0).toBe(true);
      }
    },
  });
}

fuzz('a key in a reply', {
  samples: ['{"error": "dummy-key-1 is wrong: dummy-key-1"}'],
  read(text) {
    const filter = createKeyFilter('dummy-key-1');
    const passed = Buffer.concat([
      ...inPieces(text).map((piece) => filter.pass(piece)),
      filter.flush(),
    ]);
    expect(passed.includes('dummy-key-1')).toBe(false);
  },
});

fuzz("a provider's Retry-After", {
  samples: ['120', '0.5', 'Wed, 04 Mar 2026 14:05:00 GMT', '{"retryDelay": "3.5s"}'],
  read(text) {
    for (const headers of [{ 'retry-after': text }, {}]) {
      expect(rateLimitWaitMs({ status: 429, headers, text }, 1, 0)).toBeGreaterThan(0);
    }
  },
});
