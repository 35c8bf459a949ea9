import { stem } from 'porter2';
import { stopWords } from './stop-words';

const unspaced = '\\p{sc=Han}\\p{sc=Hiragana}\\p{sc=Katakana}\\p{sc=Hangul}\\p{sc=Thai}';
const runs = new RegExp(`([${unspaced}]+)|(?:(?![${unspaced}])[\\p{L}\\p{N}])+`, 'gu');
const humps = /(?<=\p{Ll})(?=\p{Lu})|(?<=\p{Lu})(?=\p{Lu}\p{Ll}{2})|(?<=\p{L}{2})(?=\p{N})/u;

/** The words of a text that carry meaning, in lower case, with identifiers taken apart. */
function wordsOf(text: string): string[] {
  const plain = text
    .normalize('NFKD')
    .replace(/[\u0300-\u036f]/g, '')
    .normalize('NFC');
  return [...plain.matchAll(runs)]
    .flatMap(([run, characters]) => (characters ? charactersAndPairs(characters) : partsOf(run)))
    .filter((word) => !stopWords.has(word));
}

export function termsOf(text: string): string[] {
  return wordsOf(text).map((word) => stem(word));
}

/** The whole is kept too, so that "youtube" finds "YouTube". */
function partsOf(word: string): string[] {
  const parts = word.split(humps);
  return (parts.length > 1 ? [...parts, word] : parts).map((part) => part.toLowerCase());
}

/** Unlike a dictionary's words, pairs are the same under every version of Node, as replay needs. */
function charactersAndPairs(run: string): string[] {
  const characters = [...run];
  const pairs = characters.slice(1).map((second, index) => `${characters[index]}${second}`);
  return [...characters, ...pairs];
}

/** Each two neighbours as one term, so that a phrase counts for more than its words apart. */
export function phrasesOf(terms: string[]): string[] {
  return terms.slice(1).map((second, index) => `${terms[index]} ${second}`);
}
