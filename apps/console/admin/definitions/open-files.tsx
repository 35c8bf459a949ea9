import { limits } from '@countersign/workflows/protocol/limits';
import { useMutation } from '@tanstack/react-query';
import { FileUp } from 'lucide-react';
import { type ReactNode, useRef } from 'react';
import { Button } from '../../ui/button';
import { Failure } from '../../ui/labelled';

const marks: Record<number, string> = { 255: 'utf-16le', 254: 'utf-16be' };

async function textOf(file: File): Promise<string> {
  if (file.size > limits.definitionFileBytes) throw new Error(`${file.name} is larger than 1 MB.`);
  const bytes = new Uint8Array(await file.arrayBuffer());
  try {
    const text = new TextDecoder(marks[bytes[0] ?? 0], { fatal: true }).decode(bytes);
    if (!text.includes('\0')) return text.replace(/\r\n?/g, '\n');
  } catch {
    // The message below covers both.
  }
  throw new Error(`${file.name} is not text. Save it as UTF-8 YAML or JSON.`);
}

/** Adds the chosen files to the text, each as documents of its own. */
export function OpenFiles({
  text,
  onChange,
}: {
  text: string;
  onChange(text: string): void;
}): ReactNode {
  const input = useRef<HTMLInputElement>(null);
  const open = useMutation({
    mutationFn: (files: File[]) => Promise.all(files.map(textOf)),
    onSuccess: (texts) => {
      const parts = [text, ...texts].filter((part) => part.trim() !== '');
      onChange(parts.map((part) => (part.endsWith('\n') ? part : `${part}\n`)).join('---\n'));
    },
  });
  return (
    <>
      <div className="flex flex-wrap items-center gap-x-3 gap-y-1">
        <Button onClick={() => input.current?.click()}>
          <FileUp /> Open files…
        </Button>
        <p className="text-muted text-sm">Or paste YAML or JSON. All of it is applied, or none.</p>
      </div>
      <input
        ref={input}
        type="file"
        multiple
        hidden
        accept=".yaml,.yml,.json"
        onChange={({ target }) => {
          open.mutate([...(target.files ?? [])]);
          target.value = '';
        }}
      />
      <Failure error={open.error} />
    </>
  );
}
