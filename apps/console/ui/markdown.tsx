import { Component, lazy, memo, type ReactNode, Suspense } from 'react';
import { Paragraph } from './untrusted';

const RenderedMarkdown = lazy(() => import('./rendered-markdown'));

/** Parsing is not linear in the worst case, so longer text is shown as it is. */
const LONGEST_RENDERED = 60_000;
/** One line with nothing that Markdown would treat specially needs no parser. */
const PLAIN_SENTENCE = /^\p{L}[\p{L}\p{N} ,.;'’"?!()%$/，。-]*$/u;

/** Text that is nested deeply enough overflows the stack, and must not take the page with it. */
class OrPlain extends Component<{ text: string; children: ReactNode }, { failed: boolean }> {
  override state = { failed: false };

  static getDerivedStateFromError(): { failed: boolean } {
    return { failed: true };
  }

  override render(): ReactNode {
    return this.state.failed ? <Paragraph>{this.props.text}</Paragraph> : this.props.children;
  }
}

/** Untrusted Markdown. HTML in it is shown as text, and it makes the browser fetch nothing. */
export const Markdown = memo(function Markdown({ children }: { children: string }): ReactNode {
  const plain = <Paragraph>{children}</Paragraph>;
  if (children.length > LONGEST_RENDERED || PLAIN_SENTENCE.test(children.trimEnd())) return plain;
  return (
    <OrPlain text={children}>
      <Suspense fallback={plain}>
        <RenderedMarkdown source={children.replaceAll('\r\n', '\n')} />
      </Suspense>
    </OrPlain>
  );
});
