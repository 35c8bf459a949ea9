import { visibleLine, visibleText } from '@countersign/workflows/rules/visible-text';
import type { ReactNode } from 'react';
import ReactMarkdown, { type Components } from 'react-markdown';
import rehypeSanitize from 'rehype-sanitize';
import remarkGfm from 'remark-gfm';

interface TreeNode {
  type: string;
  value?: string;
  identifier?: string;
  position?: { start: { offset?: number }; end: { offset?: number } };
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

/** A link's or footnote's definition that nothing uses would vanish, which is a way to hide words. */
function showUnusedDefinitions(source: string): (tree: TreeNode) => void {
  const within = (node: TreeNode): TreeNode[] => [node, ...(node.children ?? []).flatMap(within)];
  return (tree) => {
    const nodes = within(tree);
    const references = nodes.filter(({ type }) => type.endsWith('Reference'));
    const used = new Set(references.map(({ identifier }) => identifier));
    for (const node of nodes) {
      if (!/definition$/i.test(node.type) || used.has(node.identifier)) continue;
      const value = source.slice(node.position?.start.offset, node.position?.end.offset);
      node.type = 'paragraph';
      node.children = [{ type: 'text', value }];
    }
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
  table: ({ children }) => (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it
    <div tabIndex={0} className="overflow-x-auto wrap-break-word">
      <table>{children}</table>
    </div>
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

export default function RenderedMarkdown({ source }: { source: string }): ReactNode {
  return (
    <div className="markdown">
      <ReactMarkdown
        remarkPlugins={[remarkGfm, [showUnusedDefinitions, source]]}
        rehypePlugins={[keepAsText, rehypeSanitize]}
        components={components}
      >
        {source}
      </ReactMarkdown>
    </div>
  );
}
