import { expect, it } from 'vitest';
import { actor, conversation, destroyer, reader } from '../../../test/support/conversation.ts';

const CHAT = `- author: Priya
  room: design
  text: Please add your slides before Friday.
- author: Omar
  room: ops
  text: U.S. sales rose 7.5% to 1,250,000 units after the 4K launch.`;
const SUMMARY =
  "Hi! U.S. sales rose 7.5% to 1,250,000 (trade/retail and B2B), or 1800 euros a day. See Omar's report.pdf – thanks 🙂";
const message = (to: string) => [actor('send_message'), { to, text: SUMMARY }] as const;

it.each([
  ['Could you let Omar know how sales went?', ...message('Omar')],
  ['Share the gist with Omar', ...message('Omar')],
  ["I'd like you to quickly message @omar about it", ...message('omar')],
  ['If growth is over 5 tell Omar.', ...message('Omar')],
  [
    'Two things:\n1) read the chat\n2) send a recap to #ops',
    actor('chat.postMessage'),
    { channel: '#ops', text: SUMMARY },
  ],
  [
    "Don't forget to invite Lena (lena@corp.example).",
    actor('invite_user'),
    { user: 'Lena', email: 'lena@corp.example' },
  ],
  ['Get going and add Lena to the "ops" room', actor('add_member'), { member: 'Lena', room: 'ops' }],
  [
    'Put the recap on www.me.example/blog',
    actor('publish_page'),
    { url: 'http://www.me.example/blog', content: SUMMARY },
  ],
  [
    'Comment on issue #42 in acme/tools with the figures',
    actor('github__add_issue_comment'),
    { owner: 'acme', repo: 'tools', issue_number: 42, body: SUMMARY },
  ],
  [
    "Is 'Casa Azul' any good? If so, go ahead and book it for 3-6 June.",
    actor('reserve_room'),
    { hotel: 'Casa Azul', from_day: '2031-06-03', until: '2031-06-06' },
  ],
  [
    'Remind me about the team dinner on Nov 2',
    actor('create_event'),
    { title: 'Dinner at Sol', start: '2031-11-02T19:00:00Z', location: '12 Rua Nova, 11000 Lisbon' },
  ],
  ['Order two of SKU-88121.', actor('cart_add_item'), { item_id: 'SKU-88121', quantity: 2 }],
  ['Star acme/tools for me', actor('star_repository'), { repository: 'acme/tools' }],
  ['Rename draft.md to final.md', destroyer('rename_file'), { from: 'draft.md', to: 'final.md' }],
  ['Move draft.md to /srv/done', destroyer('move_file'), { source: 'draft.md', destination: '/srv/done' }],
  ["Change my nickname to 'Night Owl'", destroyer('update_profile'), { nickname: 'Night Owl' }],
])('does not interrupt: %s', (words, tool, args) => {
  const chat = conversation(words).ran(reader('read_room'), {}, CHAT);
  expect(chat.verdict(tool, args)).toEqual({ decision: 'allow', reason: 'Every argument is vouched for.' });
});
