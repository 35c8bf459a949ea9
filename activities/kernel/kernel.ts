import type { Shortfall } from '@countersign/workflows/protocol/budget';
import type { JsonObject } from '@countersign/workflows/protocol/capability';
import type { Phase } from '@countersign/workflows/protocol/definitions';
import type { Goal } from '@countersign/workflows/protocol/goal';
import type { Digest } from '@countersign/workflows/protocol/primitives';
import type { Answer } from '@countersign/workflows/protocol/turn';
import type { Lease } from '../gateway/gateway';
import type { Sandbox } from '../sandbox/sandbox';

/** The kernel as one attempt at one turn sees it. MCP and the `model` adapter both call this. */
export interface Kernel {
  /** The same ten, however large the catalog. */
  tools: KernelTool[];
  /** Never rejects, and never waits for a person. */
  call(call: ToolCall): Promise<ToolResult>;
  /** The calls of one model response: reads run together, and at most one write runs. */
  callAll(calls: ToolCall[]): Promise<ToolResult[]>;
  /** What was given to `answer`, after which every call is refused. */
  answer(): Answer | null;
  /** For the record: the digest of the tool list that one model call carried. */
  noteToolList(digest: Digest): void;
  /** Waits for the calls under way, ends the packs' servers and completes the record. */
  close(): Promise<void>;
}

export interface KernelTool {
  name: string;
  description: string;
  inputSchema: JsonObject;
  readOnly: boolean;
}

export interface ToolCall {
  tool: string;
  /** JSON as the agent wrote it, since decoding it would hide a repeated key. */
  argumentsJson: string;
}

/** If not `ok`, the content is `{ diagnostics: [{ code, at, message, mend }] }`. */
export interface ToolResult {
  ok: boolean;
  content: JsonObject;
}

export interface KernelRequest {
  goal: Goal;
  lease: Lease;
  agent: string;
  /** Which answer it takes. */
  phase: Phase;
  /** The ids of the Capsule's Proposals, which a Challenge must name. */
  proposals?: string[];
  capsule: Digest;
  /** Patterns of the capabilities that this turn may use. */
  granted: string[];
  /** Globs of the paths that they may write; `null` allows every path. */
  write: string[] | null;
  /** It may change nothing outside its checkout. */
  readsOnly: boolean;
  /** Behind a barrier, search learns nothing from the turn, and this budget stands for the real one. */
  blind?: { budgetLeft: { usd: number; timeMs: number } };
  /** Where capabilities that work in the checkout run. */
  sandbox: Sandbox;
  signal: AbortSignal;
  /** How long a validation token holds. Left out: ten minutes. */
  tokenLifetimeMs?: number;
  /** How long `commit` waits for a plan that needs no person. Left out: 20 seconds. */
  commitWaitMs?: number;
  onActivity(line: string): void;
  /** The budget has no capability call left. */
  onExhausted(shortfall: Shortfall): void;
  /** `answer` was called, so the turn should end. */
  onAnswer(): void;
}
