import type { MonoTypeOperatorFunction } from 'rxjs';
import type { AgentEvent, TextKind } from '#core';
import { FenceTracker } from '#markdown';
import { compact } from '../json.js';
import {
  operatorOf,
  textFilter,
  type Emit,
  type EventFilter,
  type TextDelta,
  type TextRewriter,
} from './filter.js';

/** The tags that count at some point of a text, in lower case, and a pattern for them and for code spans. */
interface Tags {
  readonly all: readonly string[];
  readonly tokens: RegExp;
}

const tagsOf = (...all: string[]): Tags => ({
  all,
  tokens: new RegExp(`\`+|\n|${all.map((tag) => tag.replace(/[|[\]]/g, '\\$&')).join('|')}`, 'gi'),
});

const thinkTags = tagsOf('<think>', '</think>');

/** Other models' tags, each with its closer. They count only where they open the text. */
const openingTags = Object.entries({
  '<thinking>': '</thinking>',
  '<thought>': '</thought>',
  '<reasoning>': '</reasoning>',
  '<seed:think>': '</seed:think>',
  '<|begin_of_thought|>': '<|end_of_thought|>',
  '<|start_thinking|>': '<|end_thinking|>',
  '<|channel>thought\n': '<channel|>',
  '<|channel|>analysis<|message|>': '<|end|><|start|>assistant<|channel|>final<|message|>',
  '[think]': '[/think]',
  '◁think▷': '◁/think▷',
});

/** How much of the end of a text may yet grow into a tag or a longer run of backticks. */
function unfinishedLength(text: string, { all }: Tags): number {
  const end = text.slice(-60).toLowerCase();
  const first = all[0]?.[0] ?? '<';
  for (let at = end.indexOf(first); at >= 0; at = end.indexOf(first, at + 1)) {
    const start = end.slice(at);
    if (all.includes(start)) break;
    if (all.some((tag) => tag.startsWith(start))) return start.length;
  }
  return /`*$/.exec(end)?.[0].length ?? 0;
}

/** What stands before a tag that a sentence only mentions: a word and a space, or an opening quote. */
const midSentence = /([^\s.!?>][ \t]+|["'(“‘「*\p{sc=Han}\p{sc=Hira}])$/u;

/** How far past a tag to look for the backtick that would make it inline code. */
const longestCodeSpan = 200;

class ThinkTagRewriter implements TextRewriter {
  readonly #first: TextDelta;
  readonly #emit: Emit;
  #kind: TextKind = 'text';
  #held = '';
  /** All that the current part has been given. */
  #written = '';
  /** Nothing has shown yet where the thinking is, so a closing tag may come with no opener. */
  #mayBeThinking: boolean;
  #tags = thinkTags;
  #isOpening = true;
  #hasMention = false;
  /** These two matter only at a tag, so they catch up with `#unread` when one comes. */
  #fences = new FenceTracker();
  #tail = '';
  #unread = '';
  #span = '';
  /** Where in the thinking a closing tag stood inside a fence, and the line that opened that fence. */
  #fencedCloser: { at: number; length: number; fenceLine: number } | undefined;

  constructor(first: TextDelta, emit: Emit, mayBeThinking: boolean) {
    this.#mayBeThinking = mayBeThinking;
    this.#first = first;
    this.#emit = emit;
  }

  write(delta: string): void {
    const isPlain = !this.#held && !this.#isOpening && !/[<`\n[◁]/.test(delta);
    if (isPlain) this.#put(delta);
    else if (this.#isOpening) this.#open(this.#held + delta);
    else this.#scan(this.#held + delta, false);
  }

  #open(text: string): void {
    const start = text.trimStart().toLowerCase();
    const [opener, closer] = openingTags.find(([tag]) => start.startsWith(tag)) ?? [];
    this.#held = text;
    if (!opener && text.length < 100 && openingTags.some(([tag]) => tag.startsWith(start))) return;
    this.#isOpening = false;
    if (!opener || !closer) return this.#scan(text, false);
    this.#mayBeThinking = false;
    this.#switchTo('thinking');
    this.#tags = tagsOf(closer);
    this.#scan(text.trimStart().slice(opener.length), false);
  }

  end(isWhole: boolean): void {
    // Half a tag at the point where a reply was cut off is not text.
    this.#scan(isWhole ? this.#held : this.#held.replace(/<[/|a-z]+$/i, ''), true);
    const closer = this.#fencedCloser;
    if (!closer || closer.fenceLine !== this.#catchUp()?.line) return;
    // The model left a fence open in its reasoning, so that tag was meant after all.
    const answer = this.#written.slice(closer.at + closer.length);
    this.#emitForPart({ type: 'part.replace', text: this.#written.slice(0, closer.at) });
    this.#switchTo('text');
    this.#put(answer);
  }

  #scan(text: string, isLast: boolean): void {
    let end = text.length - (isLast ? 0 : unfinishedLength(text, this.#tags));
    const { tokens } = this.#tags;
    let start = 0;
    // Most deltas have no token, and searching costs far less than the copy that `matchAll` makes.
    const matches = text.search(tokens) < 0 ? [] : text.slice(0, end).matchAll(tokens);
    for (const { 0: token, index } of matches) {
      if (token[0] === '`' || token === '\n') {
        this.#trackSpan(token);
        continue;
      }
      this.#put(text.slice(start, index));
      start = index;
      const scanned = index + token.length;
      const isCloser = token.toLowerCase() !== '<think>';
      const following = text.slice(scanned, Math.min(end, scanned + longestCodeSpan));
      const isCode = this.#isQuoted(following);
      const isQuoted = isCode || this.#isMention(isCloser, following);
      if (!isQuoted && (isCode === undefined || isQuoted === undefined) && !isLast) {
        end = index;
        break;
      }
      if (!isQuoted) start = scanned;
      this.#readTag(token, isCloser, isQuoted === true);
      // The tags that count have changed.
      if (tokens !== this.#tags.tokens) return this.#scan(text.slice(start), isLast);
    }
    this.#put(text.slice(start, end));
    this.#held = text.slice(end);
  }

  #trackSpan(token: string): void {
    this.#span = token === '\n' || token === this.#span ? '' : this.#span || token;
  }

  /** Undefined while the text after the tag could still go either way. */
  #isQuoted(following: string): boolean | undefined {
    if (this.#catchUp()) return true;
    if (!this.#span) return false;
    const [line = ''] = following.split('\n', 1);
    if (line.match(/`+/g)?.includes(this.#span)) return true;
    return line === following && line.length < longestCodeSpan ? undefined : false;
  }

  /** Whether the answer speaks of a tag, without backticks. Undefined until more has come. */
  #isMention(isCloser: boolean, following: string): boolean | undefined {
    const isInSentence = midSentence.test(this.#tail);
    if (!isCloser) {
      this.#hasMention ||= isInSentence;
      return isInSentence;
    }
    if (this.#kind === 'thinking') return false;
    if (this.#hasMention) return !this.#tail.endsWith('\n');
    return isInSentence && (following ? /^[ ,.)"'”’」]/.test(following) : undefined);
  }

  /** Reads what was written since the last tag, and gives the fence that is open. */
  #catchUp(): FenceTracker['open'] {
    this.#fences.write(this.#unread);
    this.#tail = (this.#tail + this.#unread).slice(-20);
    this.#unread = '';
    return this.#fences.open;
  }

  #readTag({ length }: string, isCloser: boolean, isQuoted: boolean): void {
    if (isQuoted) {
      const fence = isCloser && this.#kind === 'thinking' && this.#fences.open;
      if (fence) this.#fencedCloser = { at: this.#written.length, length, fenceLine: fence.line };
      return;
    }
    // Some chat templates open the tag in the prompt, so what looked like the answer was thinking.
    if (isCloser && this.#mayBeThinking && this.#written) {
      this.#emitForPart({ type: 'part.replace', kind: 'thinking' });
      this.#kind = 'thinking';
    }
    this.#mayBeThinking = false;
    this.#switchTo(isCloser ? 'text' : 'thinking');
  }

  #switchTo(kind: TextKind): void {
    if (kind === this.#kind) return;
    if (this.#written || this.#first.partId !== undefined) this.#emitForPart({ type: 'part.end' });
    this.#kind = kind;
    this.#written = this.#span = this.#tail = this.#unread = '';
    this.#tags = thinkTags;
    this.#hasMention = false;
    this.#fences = new FenceTracker();
    this.#fencedCloser = undefined;
  }

  #put(delta: string): void {
    if (!delta) return;
    this.#written += delta;
    this.#unread += delta;
    this.#emit({ ...this.#first, kind: this.#kind, delta });
  }

  #emitForPart(event: Extract<AgentEvent, { type: 'part.end' | 'part.replace' }>): void {
    const { partId, parentCallId, runId } = this.#first;
    this.#emit(compact({ ...event, partId, parentCallId, runId }));
  }
}

export function thinkTagFilter(emit: Emit): EventFilter {
  // A server that sends thinking apart from the answer has left none in it.
  let hasOwnThinking = false;
  const filter = textFilter(emit, (first) => new ThinkTagRewriter(first, emit, !hasOwnThinking));
  return {
    flush: filter.flush,
    push(event) {
      hasOwnThinking ||= event.type === 'message.delta' && event.kind === 'thinking';
      filter.push(event);
    },
  };
}

/** Moves text between `<think>` tags or their like, or before a lone closing tag, into thinking. */
export const splitThinkTags = (): MonoTypeOperatorFunction<AgentEvent> =>
  operatorOf(thinkTagFilter);
