import { Observable, type MonoTypeOperatorFunction } from 'rxjs';
import type { AgentEvent, EventOf } from '#core';

export type Emit = (event: AgentEvent) => void;
export type TextDelta = EventOf<'message.delta'>;

/** Rewrites one stretch of answer text, and may hold some of it back. */
export interface TextRewriter {
  write(delta: string): void;
  /** Gives up what is held. `isWhole` is false if the text was cut short. */
  end(isWhole: boolean): void;
}

export interface EventFilter {
  readonly push: Emit;
  flush(isWhole: boolean): void;
}

/** After these, text that has no `partId` continues in a new part, if at all. */
const endsUnnamedText = /^(tool\.start|file|notice|part\.retract)$/;

/** Gives each text part its own rewriter, and ends it just before the event that ends the part. */
export function textFilter(
  emit: Emit,
  createRewriter: (first: TextDelta, emit: Emit) => TextRewriter,
): EventFilter {
  const open = new Map<string, { first: TextDelta; rewriter: TextRewriter }>();
  const endWhere = (isEnded: (first: TextDelta) => boolean, isWhole = true): void => {
    for (const [key, { first, rewriter }] of open) {
      if (!isEnded(first)) continue;
      open.delete(key);
      rewriter.end(isWhole);
    }
  };
  const write = (event: TextDelta): void => {
    const key = `${event.parentCallId ?? ''}\n${event.partId ?? ''}`;
    let entry = open.get(key);
    if (entry && !event.native) return entry.rewriter.write(event.delta);
    // One delta may become several events, so they cannot share its place in a sequence.
    const { seq, epoch, native, ...first } = event;
    if (!entry) open.set(key, (entry = { first, rewriter: createRewriter(first, emit) }));
    if (native) emit({ ...first, delta: '', native });
    entry.rewriter.write(event.delta);
  };
  const endBefore = (event: AgentEvent): void => {
    if (event.type === 'run.ended') return endWhere(() => true, event.outcome === 'done');
    const agent = 'parentCallId' in event ? event.parentCallId : undefined;
    const isOwn = (first: TextDelta): boolean => first.parentCallId === agent;
    if (event.type === 'message.end') endWhere(isOwn, event.finishReason !== 'length');
    else if (event.type === 'message.start') endWhere(isOwn);
    else if (event.type === 'tool.end') endWhere((first) => first.parentCallId === event.callId);
    else if (event.type === 'part.end' || event.type === 'part.replace') {
      endWhere((first) => isOwn(first) && first.partId === event.partId);
    } else if (event.type === 'message.delta' || endsUnnamedText.test(event.type)) {
      endWhere((first) => isOwn(first) && first.partId === undefined);
    }
  };
  return {
    push(event) {
      if (event.type === 'message.delta' && event.kind === 'text' && event.delta) {
        return write(event);
      }
      if (open.size > 0 && !(event.type === 'message.delta' && !event.delta)) endBefore(event);
      emit(event);
    },
    flush: (isWhole) => endWhere(() => true, isWhole),
  };
}

export function operatorOf(
  createFilter: (emit: Emit) => EventFilter,
): MonoTypeOperatorFunction<AgentEvent> {
  return (source) =>
    new Observable((subscriber) => {
      const filter = createFilter((event) => subscriber.next(event));
      return source.subscribe({
        next(event) {
          try {
            filter.push(event);
          } catch (error) {
            subscriber.error(error);
          }
        },
        error(error) {
          filter.flush(false);
          subscriber.error(error);
        },
        complete() {
          filter.flush(true);
          subscriber.complete();
        },
      });
    });
}
