import { Download } from 'lucide-react';
import { useState } from 'react';
import { Button } from '../components/button.tsx';
import { ConfirmButton } from '../components/confirm-button.tsx';
import { request } from '../lib/api.ts';
import { downloadUrl } from '../lib/download.ts';
import type { ImageOutput } from '../lib/wire.ts';

export function GeneratedImage({ output: { id, width, height }, prompt }: { output: ImageOutput; prompt: string }) {
  const [gone, setGone] = useState(false);
  // Built from the id, so that no result can make the page load anything but a stored image.
  const path = `/api/images/${encodeURIComponent(id)}`;
  if (gone) return <p className="hint">This image was deleted or cannot be loaded.</p>;
  return (
    <figure className="generated-image">
      <a href={path} target="_blank" rel="noopener">
        <img src={path} alt={prompt} width={width} height={height} loading="lazy" onError={() => setGone(true)} />
      </a>
      <figcaption className="row end">
        <ConfirmButton
          verb="Delete"
          name="this image"
          action={() => request(path, { method: 'DELETE' }).then(() => setGone(true))}
        >
          It cannot be brought back.
        </ConfirmButton>
        <Button small icon={Download} onClick={() => downloadUrl(`${path}?download`)}>
          Download
        </Button>
      </figcaption>
    </figure>
  );
}
