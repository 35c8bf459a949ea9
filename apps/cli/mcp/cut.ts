import { excerpt } from '@countersign/workflows/rules/checks';

const textCharacters = 2000;
const mostItems = 50;

export function some<Item>(items: Item[], brief: (item: Item) => object): (object | string)[] {
  const more = items.length - mostItems;
  return [...items.slice(0, mostItems).map(brief), ...(more > 0 ? [`and ${more} more`] : [])];
}

export function cut(text: string | null): string | null {
  return text && excerpt(text, textCharacters);
}
