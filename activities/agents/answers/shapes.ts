import { ChallengeKind } from '@countersign/workflows/protocol/answers';
import type { Phase } from '@countersign/workflows/protocol/definitions';

const kinds = ChallengeKind.options.map((kind) => `"${kind}"`).join(' or ');
const estimate = '{"usd": NUMBER, "minutes": NUMBER}';

/**
 * Each phase's required field, and its answer as prompts and diagnostics show it. None is valid
 * JSON, so that an agent that echoes one has not answered.
 */
export const shapes: Record<Phase, { field: string; shape: string }> = {
  propose: {
    field: 'approach',
    shape:
      '{"approach": TEXT, "assumptions": [TEXT], "risks": [TEXT], "needs": [TEXT], ' +
      `"artifacts": [TEXT], "evidencePlan": [TEXT], "estimate": ${estimate}, "confidence": 0 TO 1}`,
  },
  challenge: {
    field: 'challenges',
    shape: `{"challenges": [{"proposal": ID, "kind": ${kinds}, "about": TEXT, "claim": TEXT}]}`,
  },
  bid: {
    field: 'claims',
    shape:
      '{"claims": [{"role": NAME, "proposal": ID or null, "scope": TEXT, "evidence": TEXT, ' +
      `"limits": [TEXT], "exit": TEXT, "budget": ${estimate}, "dependsOn": [NAME]}]}`,
  },
  execute: { field: 'summary', shape: '{"summary": TEXT, "citations": [TEXT]}' },
  review: {
    field: 'verdict',
    shape:
      '{"verdict": "pass" or "fail", "findings": [TEXT], ' +
      '"preferences": [{"preference": TEXT, "met": true or false or null, "note": TEXT}]}',
  },
};

/** The end of a diagnostic, for the agent and for the people who wonder why it was absent. */
export function shapeIn(phase: Phase): string {
  return (
    `In the ${phase} phase the answer is one JSON object: ${shapes[phase].shape}, ` +
    'or {"question": TEXT}, or {"cannotProceed": TEXT}.'
  );
}
