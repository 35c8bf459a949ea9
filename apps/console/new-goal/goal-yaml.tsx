import type { ReactNode } from 'react';
import { YamlField } from '../admin/definitions/yaml-field';
import { Attachments } from './attachments';
import { documentIn, lineOf } from './document';
import { yamlOf } from './draft';
import type { Editor } from './use-editor';

export function GoalYaml({ editor, project }: { editor: Editor; project: string }): ReactNode {
  const text = yamlOf(editor.draft);
  const problems = (editor.examination.data?.findings ?? [])
    .filter(({ status }) => status === 'refused')
    .map(({ line, field, message }) => ({
      line: line ?? lineOf(text, field ?? ''),
      field: field ?? '',
      message,
    }));
  return (
    <div className="space-y-2">
      <YamlField
        label="The Goal as YAML"
        text={text}
        problems={problems}
        onChange={(yaml) =>
          editor.change(({ document }) => ({ yaml, document: documentIn(yaml) ?? document }))
        }
      />
      <Attachments editor={editor} project={project} />
    </div>
  );
}
