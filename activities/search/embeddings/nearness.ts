const MOST_NEIGHBOURS = 20;
/** How far from the typical capability towards a perfect match a neighbour must be. */
const LEAST_LIFT = 0.25;

/** Models differ in how alike they call unrelated texts, so each is measured from the median. */
export function nearTo(wanted: Float32Array, documents: Float32Array[]): Map<number, number> {
  const cosines = documents
    .map((vector, document) => ({ document, cosine: dot(wanted, vector) }))
    .sort((a, b) => b.cosine - a.cosine || a.document - b.document);
  const median = cosines[Math.floor(cosines.length / 2)]?.cosine ?? 0;
  const best = cosines[0]?.cosine ?? 0;
  return new Map(
    cosines
      .slice(0, MOST_NEIGHBOURS)
      .filter(({ cosine }) => cosine > median && cosine - median > LEAST_LIFT * (1 - median))
      .map(({ document, cosine }) => [document, (cosine - median) / (best - median)]),
  );
}

function dot(a: Float32Array, b: Float32Array): number {
  if (a.length !== b.length) return 0;
  let sum = 0;
  for (let place = 0; place < a.length; place++) sum += (a[place] ?? 0) * (b[place] ?? 0);
  return sum;
}
