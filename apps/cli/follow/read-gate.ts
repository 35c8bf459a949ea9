import type { GateView } from '@countersign/workflows/protocol/views';
import type { Api } from '../api/client';

export interface GateWithDiff {
  gate: GateView;
  diff: string | null;
}

/** A gate with the diff of its own Artifact, which need not be the Goal's latest. */
export async function readGate(api: Api, id: string): Promise<GateWithDiff> {
  const gate = await api.gate.show.query({ id });
  if (!gate.artifact || !gate.goal) return { gate, diff: null };
  const { text } = await api.goal.text.query({ id: gate.goal, digest: gate.artifact.diff });
  return { gate, diff: text };
}
