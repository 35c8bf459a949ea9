/** Sent again after an answer was lost, the same key gives the same Goal and not a second one. */
export function newKey(): string {
  // `randomUUID` is missing over plain HTTP.
  return `console/${crypto.getRandomValues(new Uint32Array(4)).join('-')}`;
}
