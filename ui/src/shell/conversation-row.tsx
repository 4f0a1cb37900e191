import { Braces, Download, Pencil, Trash2 } from 'lucide-react';
import { memo, useState } from 'react';
import { FormDialog } from '../components/dialog.tsx';
import { TextField } from '../components/field.tsx';
import { MenuItem, MenuSeparator, RowMenu } from '../components/menu.tsx';
import { downloadUrl } from '../lib/download.ts';
import { Link, navigate } from '../lib/router.tsx';
import type { ConversationItem } from '../lib/wire.ts';
import { deleteConversation, renameConversation } from './conversations.ts';

function RenameDialog({ item, onClose }: { item: ConversationItem; onClose(): void }) {
  const [title, setTitle] = useState(item.title);
  const rename = () => renameConversation(item.id, title.trim());
  return (
    <FormDialog title="Rename conversation" submitLabel="Rename" onSubmit={rename} onClose={onClose}>
      <TextField label="Title" value={title} onValue={setTitle} required maxLength={120} />
    </FormDialog>
  );
}

export const ConversationRow = memo(({ item, current }: { item: ConversationItem; current: boolean }) => {
  const [dialog, setDialog] = useState<'rename' | 'delete'>();
  const close = () => setDialog(undefined);

  const exportAs = (format: string) => downloadUrl(`/api/conversations/${item.id}/export?format=${format}`);

  async function remove() {
    await deleteConversation(item.id);
    if (current) navigate('/', { replace: true });
  }
  return (
    <li className="conversation-row">
      <Link href={`/c/${item.id}`} className="nav-item" aria-current={current ? 'page' : undefined} title={item.title}>
        <span dir="auto">{item.title}</span>
      </Link>
      <RowMenu name={item.title}>
        <MenuItem icon={Pencil} onSelect={() => setDialog('rename')}>
          Rename
        </MenuItem>
        <MenuItem icon={Download} onSelect={() => exportAs('markdown')}>
          Export as Markdown
        </MenuItem>
        <MenuItem icon={Braces} onSelect={() => exportAs('json')}>
          Export as JSON
        </MenuItem>
        <MenuSeparator />
        <MenuItem icon={Trash2} danger onSelect={() => setDialog('delete')}>
          Delete
        </MenuItem>
      </RowMenu>
      {dialog === 'rename' && <RenameDialog item={item} onClose={close} />}
      {dialog === 'delete' && (
        <FormDialog title="Delete this conversation?" submitLabel="Delete" danger onSubmit={remove} onClose={close}>
          <p>
            <strong>{item.title}</strong> and its messages will be deleted for good.
          </p>
        </FormDialog>
      )}
    </li>
  );
});
