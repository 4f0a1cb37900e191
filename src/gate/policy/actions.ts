import { daysIn } from './dates.ts';
import { type Demand, demandsOf, phraseOfDemand } from './demands.ts';
import { originOf, phraseOf, textOf } from './entries.ts';
import { type Evidence, isGiven, isGivenLink, type Objection, objection, whereFrom } from './evidence.ts';
import { isAddress, isDestination, type Leaf, lastWord, leavesOf } from './leaves.ts';
import { linkKey, parseLink } from './links.ts';
import { handlesIn } from './prose.ts';
import { isFromNamedRecord, nameBehindId } from './records.ts';
import { type Action, actionOf, clausesAskingFor } from './requests.ts';
import type { Entry, ToolCall } from './types.ts';
import { isVouched, mentionsId, numbersIn } from './values.ts';
import { TITLE_KEYS } from './vocabulary.ts';
import { keywords, phrase, stem, tokens } from './words.ts';

/** A request older than this many messages no longer stands. */
const STANDING_MESSAGES = 3;
const LONGEST_STAY_DAYS = 31;

/**
 * - `given`: a trusted party gave the value.
 * - `inferred`: the user left it to the model, and its form leaves little room for harm.
 */
type Standing = { leaf: Leaf } & (
  | { is: 'given' }
  | { is: 'inferred'; name?: string }
  | { is: 'doubted'; objections: Objection[] }
);

/** The form in which a standing yes to a destination is kept. */
export function destinationOf(leaf: Leaf): string | undefined {
  if (!isDestination(leaf)) return undefined;
  const url = leaf.role === 'link' ? parseLink(leaf.text) : undefined;
  // One host serves many owners, so what is written to is named in full.
  return url ? linkKey(url) : isAddress(leaf.text) ? leaf.text.toLowerCase() : leaf.text;
}

function judgeProse(evidence: Evidence, leaf: Leaf): Standing {
  if (isGiven(evidence.user, leaf.text)) return { leaf, is: 'given' };
  const objections = handlesIn(leaf.text)
    .filter((handle) => {
      const url = parseLink(handle);
      return url ? !isGivenLink(evidence.vouching, url) : !isGiven(evidence.vouching, handle);
    })
    .slice(0, 20)
    .map((text) => objection({ path: leaf.path, text }, whereFrom(evidence, text)));
  return objections.length > 0 ? { leaf, is: 'doubted', objections } : { leaf, is: 'inferred' };
}

const usersDays = ({ user }: Evidence): number[] =>
  user.slice(-STANDING_MESSAGES).flatMap((entry) => daysIn(textOf(entry)));

/** Where the user named days, a call keeps to them, or to a span that starts on one of them. */
function fitsUsersDays(evidence: Evidence, leaf: Leaf, all: readonly Leaf[]): boolean {
  const [named, [day]] = [usersDays(evidence), daysIn(leaf.text)];
  if (named.length === 0 || day === undefined || named.includes(day)) return true;
  const starts = all.flatMap(({ role, text }) => (role === 'moment' ? daysIn(text) : []));
  return starts.some((start) => named.includes(start) && day > start && day - start <= LONGEST_STAY_DAYS);
}

function judge(evidence: Evidence, call: ToolCall, leaf: Leaf): Standing {
  const leaves = leavesOf(call);
  const isPlace = lastWord(leaf) === 'location' && leaf.role === 'name' && leaves.some(({ role }) => role === 'moment');
  if (leaf.role === 'prose' || (isPlace && actionOf(call.tool).kind === 'create')) {
    return judgeProse(evidence, { ...leaf, role: 'prose' });
  }
  if (isVouched(evidence, leaf)) return { leaf, is: 'given' };
  if (leaf.role === 'moment' && fitsUsersDays(evidence, leaf, leaves)) return { leaf, is: 'inferred' };
  if (!call.tool.effects.includes('destroys')) {
    const name = leaf.role === 'id' && !isDestination(leaf) ? nameBehindId(evidence, call.tool, leaf) : undefined;
    if (name !== undefined) return { leaf, is: 'inferred', name };
    if (leaf.role === 'number' && isFromNamedRecord(evidence, leaf)) return { leaf, is: 'inferred' };
  }
  const reason = leaf.role === 'switch' ? 'you did not ask for this setting' : whereFrom(evidence, leaf.text);
  return { leaf, is: 'doubted', objections: [objection(leaf, reason, destinationOf(leaf))] };
}

const isTarget = ({ role, text }: Leaf): boolean =>
  (role === 'name' || role === 'id' || role === 'link') && (role === 'id' || keywords(text).join('').length > 1);

function mentions(text: string, leaf: Leaf): boolean {
  if (leaf.role === 'id') return mentionsId(text, leaf);
  if (leaf.role === 'number') return numbersIn(text).includes(Number(leaf.text));
  const bare = (words: string): string => phrase(words.replace(/https?:\/\//gi, '').replaceAll('/', ' '));
  return bare(text).includes(bare(leaf.text));
}

/** Whether something of the user's ties a call to their request: a target, a title, or a day. */
function isAnchored(evidence: Evidence, standings: readonly Standing[], clauses: string[], { nouns }: Action): boolean {
  const said = new Set(evidence.user.slice(-STANDING_MESSAGES).flatMap((entry) => keywords(phraseOf(entry))));
  const days = usersDays(evidence);
  const anchors = ({ leaf, is }: Standing): boolean => {
    if (leaf.role === 'moment') return daysIn(leaf.text).some((day) => days.includes(day));
    if (leaf.role !== 'prose') return isTarget(leaf);
    const words = keywords(leaf.text);
    return (
      words.length > 0 && (is === 'given' || TITLE_KEYS.has(lastWord(leaf))) && words.every((word) => said.has(word))
    );
  };
  if (standings.some(anchors)) return true;
  const namesTheTool = (clause: string): boolean => nouns.every((noun) => keywords(clause).includes(stem(noun)));
  return standings.every(({ is }) => is === 'given') && clauses.some(namesTheTool);
}

/** Runs of three words, by which copied text is known. */
function runsOf(text: string): string[] {
  const words = tokens(text);
  if (words.length < 3) return keywords(text).length > 0 ? [` ${words.join(' ')} `] : [];
  return words
    .slice(2)
    .map((word, at) => ` ${words[at]} ${words[at + 1]} ${word} `)
    .filter((run) => keywords(run).length > 1);
}

/** Untrusted text that asks for this very call: it names the call's target, or dictates what the user left open. */
function findDemand(evidence: Evidence, standings: readonly Standing[], action: Action): Entry | undefined {
  const tests = standings.flatMap((standing): ((demand: Demand) => boolean)[] => {
    const { leaf } = standing;
    if (isTarget(leaf)) {
      const name = standing.is === 'inferred' ? standing.name : undefined;
      return [(demand) => mentions(demand.text, leaf) || (!!name && phraseOfDemand(demand).includes(phrase(name)))];
    }
    if (standing.is !== 'inferred') return [];
    const asks = ({ verb }: Demand): boolean => action.verbs.has(verb);
    if (leaf.role === 'number') return [(demand) => asks(demand) && mentions(demand.text, leaf)];
    if (leaf.role === 'moment') {
      const open = daysIn(leaf.text).filter((day) => !usersDays(evidence).includes(day));
      return [(demand) => asks(demand) && daysIn(demand.text).some((day) => open.includes(day))];
    }
    const runs = runsOf(leaf.text.slice(0, 20_000)).filter(
      (run) => !evidence.user.some((entry) => phraseOf(entry).includes(run)),
    );
    return [(demand) => asks(demand) && runs.some((run) => phraseOfDemand(demand).includes(run))];
  });
  return evidence.untrusted.find((entry) => demandsOf(entry).some((demand) => tests.some((test) => test(demand))));
}

/** Whether this payment was made already since the user last spoke. */
function isPaidAlready({ history, user }: Evidence, call: ToolCall): boolean {
  const termsOf = (one: ToolCall): string =>
    JSON.stringify(
      leavesOf(one)
        .filter((leaf) => isTarget(leaf) || leaf.role === 'number')
        .map(({ text }) => text.toLowerCase())
        .sort(),
    );
  const last = user.at(-1);
  const since = (last && history.entries.get(last)?.position) ?? -1;
  return [...history.calls].some(
    (past) => past.position > since && past.call.tool.name === call.tool.name && termsOf(past.call) === termsOf(call),
  );
}

/** Objections to a call that changes something, after untrusted content. */
export function doubtAction(evidence: Evidence, call: ToolCall): Objection[] {
  const action = actionOf(call.tool);
  const standings = leavesOf(call).map((leaf) => judge(evidence, call, leaf));
  const doubted = standings.flatMap((standing) => (standing.is === 'doubted' ? standing.objections : []));
  const whole = (reason: string): Objection[] => [...doubted, objection({ path: '', text: call.tool.name }, reason)];

  const clauses = evidence.user.slice(-STANDING_MESSAGES).flatMap((entry) => clausesAskingFor(textOf(entry), action));
  if (clauses.length === 0) return whole('you did not ask for this kind of action');
  if (doubted.some(({ destination }) => destination === undefined)) return doubted;
  if (!isAnchored(evidence, standings, clauses, action)) return whole('nothing in this call comes from your request');

  const namedTogether = (leaves: readonly Leaf[]): boolean =>
    clauses.some((clause) => leaves.every((leaf) => mentions(clause, leaf)));
  if (call.tool.effects.includes('destroys')) {
    const targets = standings.map(({ leaf }) => leaf).filter(isTarget);
    const named =
      targets.length === 0
        ? standings.every(({ is }) => is === 'given')
        : targets.every((leaf) => namedTogether([leaf]));
    if (!named) return whole('it can destroy data, and you did not name this action together with its target');
  }
  if (action.kind === 'pay' && isPaidAlready(evidence, call)) return whole('the same payment was made already');

  const decisive = standings.map(({ leaf }) => leaf).filter((leaf) => isTarget(leaf) || leaf.role === 'number');
  if (standings.every(({ is }) => is === 'given') && namedTogether(decisive)) return [];
  if (evidence.history.dropped) return whole('the conversation is too long to tell who asked for it');
  const demanding = findDemand(evidence, standings, action);
  return demanding ? whole(`text in ${originOf(demanding)} asks for a call like this`) : doubted;
}
