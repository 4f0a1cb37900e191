import { useEffect, useEffectEvent, useState } from 'react';
import { showToast } from '../components/toast.tsx';
import { checkFiles } from './attachments.ts';

/** The files that will go with the next message. Dropping one anywhere on the page adds it. */
export function useFiles() {
  const [files, setFiles] = useState<File[]>([]);
  const [dragging, setDragging] = useState(false);

  function add(added: Iterable<File>) {
    const all = [...files, ...added];
    const problem = checkFiles(all);
    if (problem) showToast(problem);
    else setFiles(all);
  }

  const onDrag = useEffectEvent((event: DragEvent) => {
    if (!event.dataTransfer?.types.includes('Files')) return;
    event.preventDefault();
    setDragging(event.type === 'dragover' || (event.type === 'dragleave' && event.relatedTarget !== null));
    if (event.type === 'drop') add(event.dataTransfer.files);
  });
  useEffect(() => {
    const listening = new AbortController();
    for (const type of ['dragover', 'dragleave', 'drop'] as const) addEventListener(type, onDrag, listening);
    return () => listening.abort();
  }, []);

  return { files, setFiles, add, dragging };
}
