import type { ObjectFacts } from '../../protocol/round';

/** The fields in which sources say what a row is. */
const TELLING_FIELDS = ['title', 'summary', 'name', 'message', 'description'];
const LONGEST_CAPTION = 500;

/** What an object is, in its record's own words. An id alone tells a reader little. */
export function captionOf(
  { object, record }: Pick<ObjectFacts, 'object' | 'record'>,
  longest = LONGEST_CAPTION,
): string | null {
  const caption = TELLING_FIELDS.map((field) => record.data[field]).find(
    (value): value is string =>
      typeof value === 'string' && value.trim() !== '' && value !== object,
  );
  return caption?.slice(0, longest).toWellFormed() ?? null;
}
