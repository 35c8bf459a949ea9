// Control characters can drive a terminal, and invisible or direction-changing ones can make a
// diff read as something that it is not. Tab and line feed are left alone.
const hidden =
  /[^\P{Cc}\t\n]|[\p{Cf}\p{Zl}\p{Zp}\u115F\u1160\u3164\uFFA0]|\u034F|[\u{E0100}-\u{E01EF}]/gu;

/** Untrusted text with each such character spelled out, as `<U+202E>`. */
export function visibleText(text: string): string {
  return text.replace(hidden, (character) => {
    const code = (character.codePointAt(0) ?? 0).toString(16).toUpperCase();
    return `<U+${code.padStart(4, '0')}>`;
  });
}

/** The same, on one line and of bounded length. */
export function visibleLine(text: string, longest = 300): string {
  const line = visibleText(
    text
      .slice(0, longest * 8)
      .replace(/\s+/g, ' ')
      .trim(),
  );
  return line.length > longest ? `${line.slice(0, longest - 1).toWellFormed()}…` : line;
}
