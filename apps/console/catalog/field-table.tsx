import type { JsonObject } from '@countersign/workflows/protocol/capability';
import { fieldsOf } from '@countersign/workflows/rules/schema-fields';
import type { ReactNode } from 'react';
import { Disclosure } from '../ui/disclosure';
import { Section } from '../ui/page';
import { Code, Paragraph, Untrusted } from '../ui/untrusted';

export function Json({ value }: { value: JsonObject }): ReactNode {
  return (
    <pre className="wrap-anywhere whitespace-pre-wrap rounded-md border bg-sunken px-3 py-2 text-xs/5">
      <Untrusted>{JSON.stringify(value, null, 2)}</Untrusted>
    </pre>
  );
}

export function FieldTable({ title, schema }: { title: string; schema: JsonObject }): ReactNode {
  const fields = fieldsOf(schema);
  return (
    <Section title={title}>
      {fields.length === 0 && <p className="text-muted text-sm">It names no fields.</p>}
      {fields.length > 0 && (
        <div className="panel overflow-clip">
          <table className="w-full table-fixed text-left text-sm">
            <thead className="border-b text-muted text-xs">
              <tr className="*:px-3 *:py-2 *:font-medium">
                <th className="w-2/5 sm:w-1/3">Field</th>
                <th>Value</th>
              </tr>
            </thead>
            <tbody className="wrap-anywhere divide-y">
              {fields.map(({ path, type, required, description, meaning, notes }, place) => (
                <tr key={place} className="align-top *:px-3 *:py-2">
                  <th scope="row" className="font-medium">
                    <Code>{path}</Code>
                    {required && <p className="font-normal text-muted text-xs">required</p>}
                  </th>
                  <td>
                    {description && <Paragraph>{description}</Paragraph>}
                    <Paragraph className="text-muted">
                      {[meaning ? `${type} (${meaning})` : type, ...notes].join(' · ')}
                    </Paragraph>
                  </td>
                </tr>
              ))}
            </tbody>
          </table>
        </div>
      )}
      <Disclosure label="The JSON Schema">
        <Json value={schema} />
      </Disclosure>
    </Section>
  );
}
