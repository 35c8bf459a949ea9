import type { Playbook } from '@countersign/workflows/protocol/playbook';
import type { Watch } from '@countersign/workflows/protocol/watch';
import type { ReactNode } from 'react';
import { DefinitionEditor } from '../admin/definitions/definition-editor';
import { toYaml } from '../admin/definitions/to-yaml';
import { Disclosure } from '../ui/disclosure';
import { Section } from '../ui/page';
import { Untrusted } from '../ui/untrusted';

interface Props {
  definition: Playbook | Watch;
  canEdit: boolean;
}

export function DefinitionSection({ definition, canEdit }: Props): ReactNode {
  return (
    <Section title="Definition">
      <Disclosure label={canEdit ? 'Show and edit the YAML' : 'Show the YAML'}>
        {canEdit ? (
          <DefinitionEditor kind={definition.kind} initial={definition} />
        ) : (
          <pre className="whitespace-pre-wrap rounded-md border bg-sunken px-3 py-2 text-xs/5">
            <Untrusted>{toYaml(definition)}</Untrusted>
          </pre>
        )}
      </Disclosure>
    </Section>
  );
}
