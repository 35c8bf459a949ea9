import { micromark } from 'micromark';
import { gfm, gfmHtml } from 'micromark-extension-gfm';

const cell = 'border:1px solid #d0d0d0;padding:4px 10px';

/** HTML in the source stays text, only harmless links are kept, and opening the mail fetches nothing. */
export function renderMarkdown(markdown: string): string {
  const html = micromark(markdown, {
    allowDangerousHtml: false,
    allowDangerousProtocol: false,
    extensions: [gfm()],
    htmlExtensions: [gfmHtml()],
  })
    // Every `<`, `>` and `"` of the source is escaped by now, so these match only micromark's tags.
    .replace(/<img src="[^"]*" alt="([^"]*)"[^>]*>/g, (_, alt) =>
      alt ? `[image: ${alt}]` : '[image]',
    )
    .replace(/<input [^>]*>/g, (tag) => (tag.includes('checked') ? '☑' : '☐'))
    .replace(/<a href="(?!https?:\/\/|mailto:|#)[^"]*"/gi, '<a')
    .replace(/<(t[dh])(?=[ >])/g, `<$1 style="${cell}"`)
    .replaceAll('<table>', '<table style="border-collapse:collapse">');
  return `<div style="font:15px/1.5 system-ui,sans-serif;max-width:720px">\n${html.trim()}\n</div>\n`;
}
