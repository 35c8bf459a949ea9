import type { Capsule } from '@countersign/workflows/protocol/capsule';
import { fenced, paragraphs } from './markdown';

const assist = `You are one member of a team, and another member writes the change. Do your part \
and no more. Any file that you change is discarded: your summary is the Handoff, and all that the \
others will see of your work. Make it short and usable as it stands, with paths, lines and exact \
values, and say what you checked and what you only suppose.`;

export function assistPrompt({ role, scope }: Capsule): string {
  const part = scope ? `${role}: ${scope}` : role;
  return paragraphs(assist, `Your role, as it was claimed:\n${fenced(part)}`);
}
