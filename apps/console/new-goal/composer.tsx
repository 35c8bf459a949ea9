import { DEFAULT_PROJECT } from '@countersign/workflows/protocol/primitives';
import { Play } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { Button } from '../ui/button';
import { Confirm } from '../ui/confirm';
import { Failure, Form } from '../ui/labelled';
import { Notice } from '../ui/notice';
import { Heading } from '../ui/page';
import { Segments } from '../ui/segments';
import { documentIn, textIn } from './document';
import type { Draft } from './draft';
import { GoalFields } from './goal-fields';
import { GoalYaml } from './goal-yaml';
import { PlaybookPicker } from './playbook-picker';
import { PreflightPanel } from './preflight-panel';
import { useEditor } from './use-editor';
import { useStart } from './use-start';

const views = [
  { id: 'form', label: 'Form' },
  { id: 'yaml', label: 'YAML' },
  { id: 'playbook', label: 'From a Playbook' },
] as const;

interface Props {
  /** Where the browser keeps the draft. */
  slot: string;
  first: Draft;
  /** Those in which the viewer may submit. */
  projects: string[];
  startOver(): void;
}

export function Composer({ slot, first, projects, startOver }: Props): ReactNode {
  const editor = useEditor(slot, first);
  const start = useStart(slot, editor);
  const [wanted, setWanted] = useState<(typeof views)[number]['id']>(
    first.yaml === null ? 'form' : 'yaml',
  );
  const { yaml, document } = editor.draft;
  // The form would show the last text that could be read, and its first edit would lose this one.
  const stuck = wanted === 'form' && yaml !== null && documentIn(yaml) === null;
  const view = stuck ? 'yaml' : wanted;
  const project = textIn(document.project) || DEFAULT_PROJECT;
  return (
    <>
      <header className="mb-4 flex flex-wrap items-center justify-between gap-3">
        <Heading>New Goal</Heading>
        <Segments label="Write it as" options={views} value={view} onChange={setWanted} />
      </header>
      {view === 'playbook' ? (
        <PlaybookPicker />
      ) : (
        <Form
          noValidate
          onSend={(_field, form) => start.send(form)}
          onBlur={editor.settle}
          className="grid grid-cols-1 items-start gap-5 lg:grid-cols-[minmax(0,1fr)_20rem]"
        >
          <div className="space-y-3" onChange={stuck ? () => setWanted('yaml') : undefined}>
            {stuck && (
              <Notice tone="waiting" role="alert">
                The form cannot show this text until it is one valid YAML document.
              </Notice>
            )}
            {view === 'form' ? (
              <GoalFields editor={editor} project={project} projects={projects} />
            ) : (
              <GoalYaml editor={editor} project={project} />
            )}
          </div>
          <div className="space-y-2 lg:sticky lg:top-6">
            <PreflightPanel editor={editor}>
              <Failure error={start.error} />
              <Button
                type="submit"
                variant="primary"
                size="large"
                className="w-full"
                aria-disabled={start.busy}
              >
                <Play /> Start the Goal
              </Button>
              <p className="text-muted text-xs/5">
                Nothing of yours changes until a person, or a rule of yours, approves it.
              </p>
            </PreflightPanel>
            <Confirm
              trigger={
                <Button variant="quiet" size="small">
                  Start over
                </Button>
              }
              title="Discard this draft?"
              label="Discard the draft"
              variant="danger"
              act={async () => startOver()}
            >
              This browser has kept what you typed. Discarding it cannot be undone.
            </Confirm>
          </div>
        </Form>
      )}
    </>
  );
}
