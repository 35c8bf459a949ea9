import { Plus, X } from 'lucide-react';
import { type ReactNode, useId } from 'react';
import { Button } from '../ui/button';
import { controlClasses, Remarks, verbatim } from '../ui/field';
import { isObject, type Json, listAt, textIn, withoutBlanks } from './document';
import type { Editor } from './use-editor';

const FIELD = 'done.checks';

export function ChecksInput({ editor }: { editor: Editor }): ReactNode {
  const id = useId();
  const written = listAt(editor.document, FIELD);
  const rows = (written.length > 0 ? written : ['']).map((row) =>
    isObject(row) ? row : { run: row },
  );
  const isSent = (row: Json): boolean => withoutBlanks(row) !== undefined;
  return (
    <fieldset className="min-w-0 space-y-1.5">
      <legend className="mb-1 font-medium text-sm">Checks</legend>
      {rows.map((row, index) => {
        const sentAs = `${FIELD}[${rows.slice(0, index).filter(isSent).length}]`;
        const faults = isSent(row) ? editor.faults(sentAs, FIELD) : [];
        const expected = textIn(row.expect);
        return (
          <div key={index} className="space-y-1">
            <div className="flex gap-1">
              <input
                {...verbatim}
                aria-label={`Check ${index + 1}`}
                aria-invalid={faults.length > 0}
                aria-describedby={`${id}-${index}`}
                placeholder="Such as npm test"
                className={`${controlClasses} font-mono`}
                value={textIn(row.run)}
                onChange={(event) =>
                  editor.type(FIELD, rows.with(index, { ...row, run: event.target.value }))
                }
              />
              {(rows.length > 1 || isSent(row)) && (
                <Button
                  variant="quiet"
                  aria-label={`Remove check ${index + 1}`}
                  onClick={() => editor.choose({ [FIELD]: rows.toSpliced(index, 1) })}
                >
                  <X />
                </Button>
              )}
            </div>
            <Remarks
              id={`${id}-${index}`}
              hint={expected && `Its output must match \`${expected}\``}
              faults={faults}
            />
          </div>
        );
      })}
      <div className="flex items-start justify-between gap-3">
        <p className="pt-1 text-muted text-xs/5">
          Commands that must pass. Countersign runs them itself, after the agent.
        </p>
        <Button
          variant="quiet"
          size="small"
          className="shrink-0"
          onClick={() => editor.type(FIELD, [...rows, { run: '' }])}
        >
          <Plus /> Add a check
        </Button>
      </div>
    </fieldset>
  );
}
