import { z } from 'zod';

/** An A2A message, as it goes over the wire. */
export const Outgoing = z.object({
  messageId: z.string(),
  role: z.literal('ROLE_USER'),
  /** New for each task, so that the task can be found by it. */
  contextId: z.string().optional(),
  /** In its place, for the answer to a task's question. */
  taskId: z.string().optional(),
  parts: z.array(z.object({ text: z.string() })),
});
export type Outgoing = z.infer<typeof Outgoing>;

export const SendInput = z.object({ agent: z.string(), url: z.string(), message: Outgoing });
export type SendInput = z.infer<typeof SendInput>;

/** What a send leaves on record. */
export const Handle = z.object({
  task: z.string().optional(),
  /** The question that the message answers, which the task may still show for a moment. */
  answered: z.string().optional(),
  /** A blob: the message with which the agent replied at once, and started no task. */
  reply: z.string().optional(),
});
export type Handle = z.infer<typeof Handle>;
