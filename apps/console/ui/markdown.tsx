import { visibleLine, visibleText } from '@countersign/workflows/rules/visible-text';
import { Component, memo, type ReactNode } from 'react';
import ReactMarkdown, { type Components } from 'react-markdown';
import rehypeSanitize from 'rehype-sanitize';
import remarkGfm from 'remark-gfm';
import { Paragraph } from './untrusted';

/** Parsing is not linear in the worst case, so longer text is shown as it is. */
const LONGEST_RENDERED = 60_000;

interface TreeNode {
  type: string;
  value?: string;
  children?: TreeNode[];
}

/** Runs after parsing, since an entity such as `&#x202E;` becomes a character only then. */
function keepAsText(): (tree: TreeNode) => void {
  return function visit(node) {
    if (node.type === 'raw') node.type = 'text';
    if (node.value) node.value = visibleText(node.value);
    node.children?.forEach(visit);
  };
}

const components: Components = {
  // The page owns the first two levels of heading.
  h1: 'h3',
  h2: 'h4',
  h3: 'h5',
  h4: 'h6',
  h5: 'h6',
  img: ({ alt }) => (
    <span className="text-muted">[image not loaded{alt ? `: ${visibleLine(alt)}` : ''}]</span>
  ),
  input: ({ checked }) => (checked ? '☑' : '☐'),
  a: ({ href, children }) => {
    if (!href || !/^https?:\/\//i.test(href) || !URL.canParse(href)) return children;
    return (
      <>
        <a href={href} target="_blank" rel="noopener noreferrer nofollow" className="link">
          {children}
        </a>
        {/* A link's words can say anything, so its real host stands beside them. */}
        {children !== href && <span className="text-muted"> ({new URL(href).host})</span>}
      </>
    );
  },
};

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
  if (children.length > LONGEST_RENDERED) return <Paragraph>{children}</Paragraph>;
  return (
    <OrPlain text={children}>
      <div className="markdown">
        <ReactMarkdown
          remarkPlugins={[remarkGfm]}
          rehypePlugins={[keepAsText, rehypeSanitize]}
          components={components}
        >
          {children.replaceAll('\r\n', '\n')}
        </ReactMarkdown>
      </div>
    </OrPlain>
  );
});
