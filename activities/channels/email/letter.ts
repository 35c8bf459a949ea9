import type { Item } from '../item';
import type { Message } from '../message';

const footer = 'Sent by Countersign. Opening a link decides nothing, and nobody reads replies.';

const entities: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&quot;' };

export function letterOf(message: Message): { subject: string; text: string; html: string } {
  const { subject, items, more } = message;
  const texts = [...items.map(textOf), ...(more ? [`${more.text}: ${more.url}`] : []), footer];
  const parts = [
    ...items.map(htmlOf),
    ...(more ? [`<p>${link(more.url, more.text)}</p>`] : []),
    `<p style="color:#595959;font-size:13px">${footer}</p>`,
  ];
  return {
    // Mail programs decode `=?…?=` wherever they find it, which would let a title hide its text.
    subject: `[Countersign] ${subject.replaceAll('=?', '= ?')}`,
    text: `${texts.join('\n\n')}\n`,
    html: `<div style="font:15px/1.5 system-ui,sans-serif;max-width:640px">${parts.join('\n')}</div>`,
  };
}

function textOf({ label, title, lead, facts, linkText, url }: Item): string {
  const lines = facts.map(([name, value]) => `${name}: ${value}`);
  return [`${label}: ${title}`, lead, ...lines, `${linkText}: ${url}`].filter(Boolean).join('\n');
}

function htmlOf({ label, title, lead, facts, linkText, url }: Item): string {
  const lines = facts.map(([name, value]) => `<b>${escaped(name)}:</b> ${escaped(value)}`);
  return [
    `<h2 style="font-size:17px;margin:24px 0 8px">${escaped(label)}: ${escaped(title)}</h2>`,
    lead && `<p>${escaped(lead)}</p>`,
    lines.length > 0 && `<p>${lines.join('<br>')}</p>`,
    `<p>${link(url, linkText)}</p>`,
  ]
    .filter(Boolean)
    .join('\n');
}

function link(url: string, text: string): string {
  return `<a href="${escaped(url)}">${escaped(text)}</a>`;
}

function escaped(text: string): string {
  return text.replace(/[&<>"]/g, (character) => entities[character] ?? character);
}
