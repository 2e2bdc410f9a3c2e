import type { AgentEvent, Answer, EngineOptions, RunRequest } from '#core';
import type { Socket } from '../connection/socket-connection.js';

/** What a hook knows, and how it speaks to the daemon. */
export interface SocketContext {
  /** Sends a string as it is, and anything else as JSON. */
  send(frame: unknown): void;
  /** The daemon's id of the run, once an event has given one. */
  readonly runId: string | undefined;
  /** The `seq` of the last event that had one. */
  readonly seq: number | undefined;
}

export interface SocketHostOptions extends Pick<
  EngineOptions,
  'id' | 'conversation' | 'capabilities'
> {
  /** An address, or a function that makes a new socket for each attempt. */
  readonly url: string | URL | (() => Socket | Promise<Socket>);
  /** Takes each frame, parsed if it is JSON. The events of a run finish with `run.ended`. */
  toEvents(frame: unknown): AgentEvent | readonly AgentEvent[] | null | undefined;
  onPrompt(text: string, link: SocketContext, request: RunRequest): unknown;
  /** Without it, there is no Stop. */
  onStop?(link: SocketContext): unknown;
  onAnswer?(askId: string, answer: Answer, link: SocketContext): unknown;
  /** Called on each connection, to sign in or subscribe. */
  onOpen?(link: SocketContext): unknown;
  /**
   * The daemon carries a run on after a lost connection, and events that it repeats are known by
   * their `seq`. Otherwise the run fails as cut off.
   */
  readonly resumes?: boolean;
  /** Milliseconds without a frame, during a run, after which the socket counts as dead. */
  readonly silenceTimeout?: number;
}
