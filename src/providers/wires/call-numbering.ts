import { isPlainObject, parseOrKeep } from '../../base/json.ts';

export interface CallDelta {
  index?: number | null;
  id?: string | null;
  function?: { name?: string | null; arguments?: unknown } | null;
}

interface Call {
  sentIndex: CallDelta['index'];
  id: CallDelta['id'];
  name: string | null | undefined;
  args: string;
}

function startsAnother(call: Call, id: CallDelta['id'], name: Call['name'], piece: string): boolean {
  const otherId = Boolean(id && call.id && id !== call.id);
  if (name && call.name && (otherId || name !== call.name)) return true;
  const opens = otherId || (Boolean(name && call.name) && (piece.trim() !== '' || !id));
  return opens && isPlainObject(parseOrKeep(call.args));
}

/**
 * Gives each call of one reply an index of its own, with its id and name sent once. Servers leave the index out, send
 * 0 for every call, repeat the name, or send the arguments as an object.
 */
export function createCallNumbering(): (delta: CallDelta) => CallDelta {
  const calls: Call[] = [];
  return (delta) => {
    const { index, id } = delta;
    const name = delta.function?.name;
    const given = delta.function?.arguments ?? '';
    const piece = typeof given === 'string' ? given : JSON.stringify(given);
    const candidates = calls.filter(({ sentIndex }) => typeof index !== 'number' || sentIndex === index);
    let call = candidates.findLast((candidate) => id && candidate.id === id) ?? candidates.at(-1);
    if (!call || startsAnother(call, id, name, piece)) {
      call = { sentIndex: index, id: undefined, name: undefined, args: '' };
      calls.push(call);
    }
    const news = { id: (!call.id && id) || undefined, name: (!call.name && name) || undefined };
    call.id ||= id;
    call.name ||= name;
    call.args += piece;
    return { ...delta, index: calls.indexOf(call), id: news.id, function: { name: news.name, arguments: piece } };
  };
}
