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

const tokens = /`+|\n|<\/?think>/gi;
const unfinishedToken = /(?:`{1,20}|<\/?(?:t|th|thi|thin|think)?)$/i;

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
  #fences = new FenceTracker();
  #span = '';
  /** Where in the thinking a closing tag stood inside a fence, and the line that opened that fence. */
  #fencedCloser: { at: number; fenceLine: number } | undefined;

  constructor(first: TextDelta, emit: Emit, mayBeThinking: boolean) {
    this.#mayBeThinking = mayBeThinking;
    this.#first = first;
    this.#emit = emit;
  }

  write(delta: string): void {
    this.#scan(this.#held + delta, false);
  }

  end(isWhole: boolean): void {
    // Half a tag at the point where a reply was cut off is not text.
    this.#scan(isWhole ? this.#held : this.#held.replace(/<\/?[think]+$|<\/$/i, ''), true);
    const closer = this.#fencedCloser;
    if (!closer || closer.fenceLine !== this.#fences.open?.line) return;
    // The model left a fence open in its reasoning, so that tag was meant after all.
    const answer = this.#written.slice(closer.at + '</think>'.length);
    this.#emitForPart({ type: 'part.replace', text: this.#written.slice(0, closer.at) });
    this.#switchTo('text');
    this.#put(answer);
  }

  #scan(text: string, isLast: boolean): void {
    let end = text.length - (isLast ? 0 : (unfinishedToken.exec(text.slice(-20))?.[0].length ?? 0));
    let start = 0;
    // Most deltas have no token, and searching costs far less than the copy that `matchAll` makes.
    const matches = text.search(tokens) < 0 ? [] : text.slice(0, end).matchAll(tokens);
    for (const { 0: token, index } of matches) {
      if (token[0] !== '<') {
        this.#trackSpan(token);
        continue;
      }
      this.#put(text.slice(start, index));
      start = index;
      const scanned = index + token.length;
      const isQuoted = this.#isQuoted(
        text.slice(scanned, Math.min(end, scanned + longestCodeSpan)),
      );
      if (isQuoted === undefined && !isLast) {
        end = index;
        break;
      }
      if (!isQuoted) start = scanned;
      this.#readTag(token[1] === '/', isQuoted === true);
    }
    this.#put(text.slice(start, end));
    this.#held = text.slice(end);
  }

  #trackSpan(token: string): void {
    this.#span = token === '\n' || token === this.#span ? '' : this.#span || token;
  }

  /** Undefined while the text after the tag could still go either way. */
  #isQuoted(following: string): boolean | undefined {
    if (this.#fences.open) return true;
    if (!this.#span) return false;
    const [line = ''] = following.split('\n', 1);
    if (line.match(/`+/g)?.includes(this.#span)) return true;
    return line === following && line.length < longestCodeSpan ? undefined : false;
  }

  #readTag(isCloser: boolean, isQuoted: boolean): void {
    if (isQuoted) {
      const fence = isCloser && this.#kind === 'thinking' && this.#fences.open;
      if (fence) this.#fencedCloser = { at: this.#written.length, fenceLine: fence.line };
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
    this.#written = this.#span = '';
    this.#fences = new FenceTracker();
    this.#fencedCloser = undefined;
  }

  #put(delta: string): void {
    if (!delta) return;
    this.#written += delta;
    this.#fences.write(delta);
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

/** Moves text between `<think>` tags, or before a lone closing tag, into thinking. */
export const splitThinkTags = (): MonoTypeOperatorFunction<AgentEvent> =>
  operatorOf(thinkTagFilter);
