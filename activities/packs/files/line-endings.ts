/** The text as git lays it on disk for someone who works with CRLF. Binary content is left alone. */
export function withCrlf(bytes: Buffer): Buffer {
  if (bytes.includes(0) || bytes.includes('\r')) return bytes;
  return Buffer.from(bytes.toString('latin1').replaceAll('\n', '\r\n'), 'latin1');
}
