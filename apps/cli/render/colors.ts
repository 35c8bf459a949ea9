import picocolors from 'picocolors';

export type Colors = ReturnType<typeof picocolors.createColors>;

/** Colour on a terminal only, unless NO_COLOR or FORCE_COLOR says otherwise. */
export function colorsFor(
  stream: { isTTY?: boolean },
  env: NodeJS.ProcessEnv = process.env,
): Colors {
  if (env.NO_COLOR) return picocolors.createColors(false);
  if (env.FORCE_COLOR) return picocolors.createColors(!['0', 'false'].includes(env.FORCE_COLOR));
  return picocolors.createColors(stream.isTTY === true && env.TERM !== 'dumb');
}
