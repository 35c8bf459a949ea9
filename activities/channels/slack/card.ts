import type { KnownBlock } from '@slack/web-api';
import { z } from 'zod';
import type { Item } from '../item';
import type { Message } from '../message';

/** A message holds 50 blocks, and an item takes up to five. */
export const mostItems = 9;

const longestSection = 3000;
const longestButton = 75;

export const buttonVerbs = { 'gate.approve': 'approve', 'gate.reject': 'reject' } as const;

/** What a button carries, as JSON. It is no secret, and proves nothing about who pressed it. */
export const ButtonValue = z.object({
  version: z.literal(1),
  gate: z.string().max(100),
  digest: z.string().max(100),
});
type ButtonValue = z.infer<typeof ButtonValue>;

/** Left to its defaults, `chat.update` turns `@channel` in a text into a mention. */
export const asWritten = { parse: 'none', link_names: false } as const;

export interface CardOptions {
  buttons: boolean;
  /** Slack's ids of those who can decide, by gate. */
  mentions: Record<string, string[]>;
}

/** Words that others wrote go only in `plain_text`, and are escaped even there. */
export function cardOf(
  message: Message,
  options: CardOptions,
): { text: string; blocks: KnownBlock[] } {
  const { subject, items, more } = message;
  const blocks = items.flatMap((item, index): KnownBlock[] => [
    ...(index > 0 ? [{ type: 'divider' } as const] : []),
    ...blocksOf(item, options),
  ]);
  if (more) blocks.push(context(link(more.url, more.text)));
  return { text: escaped(subject), blocks };
}

function blocksOf(item: Item, { buttons, mentions }: CardOptions): KnownBlock[] {
  const { label, title, lead, facts, ballot } = item;
  const called = (ballot ? (mentions[ballot.gate] ?? []) : []).map((id) => `<@${id}>`);
  const lines = facts.map(([name, value]) => `${name}: ${value}`);
  return [
    section([`${label}: ${title}`, lead].filter(Boolean).join('\n')),
    ...(lines.length > 0 ? [section(lines.join('\n'))] : []),
    context([link(item.url, item.linkText), ...called].join(' ')),
    ...(buttons && ballot ? actionsOf(ballot) : []),
  ];
}

function actionsOf({ gate, digest, choices }: NonNullable<Item['ballot']>): KnownBlock[] {
  const value: ButtonValue = { version: 1, gate, digest };
  const elements = Object.entries(buttonVerbs).flatMap(([action, verb]) => {
    const label = choices.find((choice) => choice.verb === verb)?.label;
    if (!label) return [];
    const button = {
      type: 'button',
      action_id: action,
      text: { type: 'plain_text', text: escaped(label, longestButton), emoji: false },
      style: verb === 'approve' ? 'primary' : 'danger',
      value: JSON.stringify(value),
    } as const;
    return [button];
  });
  // A question takes an answer, and a lone Reject would look like the only way on.
  return elements.length === 2 ? [{ type: 'actions', elements }] : [];
}

function section(text: string): KnownBlock {
  return { type: 'section', text: { type: 'plain_text', text: escaped(text), emoji: false } };
}

function context(markup: string): KnownBlock {
  return { type: 'context', elements: [{ type: 'mrkdwn', text: markup, verbatim: true }] };
}

function link(url: string, text: string): string {
  return `<${escaped(url).replaceAll('|', '%7C')}|${escaped(text)}>`;
}

export function escaped(text: string, longest = longestSection): string {
  const safe = text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');
  if (safe.length <= longest) return safe;
  const cut = safe.slice(0, longest - 1).replace(/&[a-z]*$/, '');
  return `${cut.toWellFormed()}…`;
}
