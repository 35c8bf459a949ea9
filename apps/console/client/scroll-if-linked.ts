/** A `ref` for a part that arrives with its data, after the browser has looked for the `#fragment`. */
export function scrollIfLinked(element: HTMLElement | null): void {
  if (element?.id && location.hash === `#${element.id}`) element.scrollIntoView();
}
