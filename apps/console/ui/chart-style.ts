// How every chart looks.

export const accent = 'var(--color-accent-fill)';
const muted = 'var(--color-muted)';
export const frame = {
  responsive: true,
  width: '100%',
  height: 170,
  margin: { top: 8, right: 8 },
} as const;
export const axis = { tick: { fill: muted, fontSize: 11 }, tickLine: false, axisLine: false };
export const tip = {
  isAnimationActive: false,
  separator: ': ',
  itemStyle: { color: 'var(--color-ink)', padding: 0 },
  contentStyle: {
    background: 'var(--color-panel)',
    border: '1px solid var(--color-line-strong)',
    borderRadius: 6,
    fontSize: 12,
  },
};
