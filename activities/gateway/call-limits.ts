const MB = 1024 * 1024;

/** The bounds on model calls. docs/policies/budgets.md lists them. */
export const callLimits = {
  requestBytes: 32 * MB,
  /** The requests of one session that are held in memory at one time. */
  heldRequestBytes: 128 * MB,
  callsAtOnce: 128,
  replyBytes: 256 * MB,
  /** One event of a stream, or a whole reply that is not streamed, as kept to find its usage. */
  meteredBytes: 32 * MB,
  errorBytes: 64 * 1024,
  /** What a provider may put round the messages, and round tools, that the request does not show. */
  templateTokens: 256,
  toolTemplateTokens: 1024,
  leastOutputTokens: 256,
  /** Room for the smallest thinking budget that providers take, and as much again to answer. */
  leastThinkingOutputTokens: 2048,
  /** Every model takes an output limit this high. */
  safeOutputTokens: 4096,
  mostOutputTokens: 1_000_000,
  replies: 128,
  storedReplies: 10_000,
  tries: 10,
  rateLimitWaitMs: 5 * 60_000,
  reservationWaitMs: 30 * 60_000,
  /** A local model can think for this long before its first byte. */
  silenceMs: 30 * 60_000,
  closeGraceMs: 3500,
} as const;
