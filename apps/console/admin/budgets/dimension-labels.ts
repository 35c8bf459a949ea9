import type { Dimension } from '@countersign/workflows/protocol/budget';

export const dimensionLabels: Record<Dimension, string> = {
  usd: 'Cost',
  tokens: 'Tokens',
  time: 'Time',
  turns: 'Turns',
  calls: 'Capability calls',
};
