const MB = 1024 * 1024;

/** Past each of these there is a quick refusal that names the limit, or a stated cut. */
export const limits = {
  definitionFileBytes: MB,
  definitionDepth: 64,
  /** An Artifact's changed content; also an attachment, and the changes that `--dirty` sends. */
  artifactBytes: 50 * MB,
  answerBytes: MB,
  webhookBytes: MB,
  /** The values in the JSON of one request to the API. */
  requestValues: 2_000_000,
  /** All that one source gives in one Round. */
  sourceBytes: 100 * MB,
  /** Output of one turn or check that is kept: its start and its end. */
  keptOutputBytes: MB,
  /** Output after which a process counts as flooding, and is ended. */
  floodBytes: 64 * MB,
  /** The text of a diff that is kept for showing. The Artifact itself is never cut. */
  shownDiffBytes: 5 * MB,
  /** The files of one Artifact that are kept for showing, their size in all, and that of each. */
  previews: 100,
  previewsBytes: 20 * MB,
  previewImageBytes: 5 * MB,
  previewTextBytes: MB,
  /** What a Capsule may hold beside the Goal itself. */
  capsuleBytes: 64 * 1024,
  commentCharacters: 10_000,
  /** Comments on a diff's lines that one vote may carry, and the length of each. */
  lineComments: 50,
  lineCommentCharacters: 1000,
} as const;
