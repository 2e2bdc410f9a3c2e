import type { MonoTypeOperatorFunction } from 'rxjs';
import { createId, type AgentEvent, type EventOf } from '#core';
import { FenceTracker } from '#markdown';
import { compact } from '../json.js';
import { LimitError, limits } from '../limits.js';
import { operatorOf, textFilter, type Emit, type TextDelta, type TextRewriter } from './filter.js';

const arbiterNames =
  'fetch search browse read list map exec agent pane parallel write mem todo lesson schedule mcp a2a advise help';

export interface CommandLineOptions {
  /** The commands, without their slash. Any other line is prose. By default, those of Arbiter. */
  readonly names?: readonly string[];
}

interface Command {
  readonly callId: string;
  readonly args: string;
  readonly terminator: string;
  /** It has a body only if the next line is neither blank nor a command. */
  isBodyOptional: boolean;
  raw: string;
  body?: string;
}

function bodyRuleOf(name: string, args: string): 'required' | 'optional' | undefined {
  if (name === 'write' || name === 'parallel') return 'required';
  if (name === 'mem') return /^add\s+entry\b/.test(args) ? 'required' : undefined;
  const mayHaveBody =
    name === 'todo' ? /^add\b/.test(args) : name === 'lesson' && !args.includes(':');
  return mayHaveBody ? 'optional' : undefined;
}

class CommandRewriter implements TextRewriter {
  readonly #first: TextDelta;
  readonly #emit: Emit;
  readonly #names: readonly string[];
  /** The current line, while it is held back. */
  #line = '';
  #state: 'undecided' | 'prose' | 'held' = 'undecided';
  readonly #fences = new FenceTracker();
  #block: Command | undefined;

  constructor(first: TextDelta, emit: Emit, names: readonly string[]) {
    this.#first = first;
    this.#emit = emit;
    this.#names = names;
  }

  write(delta: string): void {
    for (const piece of delta.split(/(?<=\n)/)) {
      if (this.#state === 'prose') this.#putProse(piece);
      else this.#hold(piece);
      if (piece.endsWith('\n')) this.#endLine(true);
    }
  }

  end(isWhole: boolean): void {
    if (this.#line) this.#endLine(isWhole);
    if (this.#block) this.#finish(this.#block, this.#block.isBodyOptional && isWhole);
  }

  #hold(piece: string): void {
    this.#line += piece;
    if (this.#line.length + (this.#block?.raw.length ?? 0) > limits.toolInputLength) {
      throw new LimitError("A tool's input", limits.toolInputLength);
    }
    if (this.#state === 'held') return;
    const line = this.#line;
    if (this.#block || this.#nameIn(line, /^\/(\S+)\s/)) this.#state = 'held';
    else if (this.#fences.open || !this.#names.some((name) => `/${name}`.startsWith(line)))
      this.#release();
  }

  #nameIn(line: string, pattern = /^\/(\S+)/): string | undefined {
    const name = pattern.exec(line)?.[1];
    return name && !this.#fences.open && this.#names.includes(name) ? name : undefined;
  }

  #release(): void {
    const line = this.#line;
    this.#line = '';
    this.#state = 'prose';
    this.#putProse(line);
  }

  #putProse(delta: string): void {
    this.#fences.write(delta);
    this.#emit({ ...this.#first, delta });
  }

  #endLine(isWhole: boolean): void {
    const line = this.#line.replace(/\r?\n$/, '');
    if (this.#state !== 'prose' && !this.#takeIntoBlock(line)) {
      const name = this.#nameIn(line);
      if (name) this.#start(name, line, isWhole);
      else this.#release();
    }
    this.#line = '';
    this.#state = 'undecided';
  }

  #start(name: string, line: string, isWhole: boolean): void {
    const args = line.slice(name.length + 1).trim();
    const rule = bodyRuleOf(name, args);
    const callId = `command_${createId()}`;
    const terminator = `/end${name}`;
    const command = { callId, args, terminator, isBodyOptional: rule === 'optional', raw: line };
    if (this.#first.partId !== undefined)
      this.#put({ type: 'part.end', partId: this.#first.partId });
    this.#put({ type: 'tool.start', callId, name, raw: line });
    // The input streams as JSON, so that views follow a long body as they would any other.
    this.#put({ type: 'tool.input', callId, delta: JSON.stringify({ args }).slice(0, -1) });
    if (rule) this.#block = command;
    else this.#finish(command, isWhole);
  }

  /** Returns false if no block is open, or if this line shows that the block has no body. */
  #takeIntoBlock(line: string): boolean {
    const block = this.#block;
    if (!block) return false;
    if (block.isBodyOptional && (!line.trim() || this.#nameIn(line))) {
      this.#finish(block, true);
      return false;
    }
    block.isBodyOptional = false;
    block.raw += `\n${line}`;
    if (line.trimEnd() === block.terminator) {
      block.body ??= '';
      this.#finish(block, true);
      return true;
    }
    const escaped = JSON.stringify(line).slice(1, -1);
    const delta = block.body === undefined ? `,"body":"${escaped}` : `\\n${escaped}`;
    block.body = block.body === undefined ? line : `${block.body}\n${line}`;
    this.#put({ type: 'tool.input', callId: block.callId, delta });
    return true;
  }

  /** Half a command may do something quite different from the whole, so it gets no input. */
  #finish({ callId, args, body, raw }: Command, isWhole: boolean): void {
    this.#block = undefined;
    this.#put({ type: 'tool.update', callId, raw });
    this.#put({ type: 'tool.ready', callId, input: isWhole ? compact({ args, body }) : null });
  }

  #put(event: EventOf<'part.end' | `tool.${'start' | 'input' | 'update' | 'ready'}`>): void {
    const { parentCallId, runId, time } = this.#first;
    this.#emit(compact({ ...event, parentCallId, runId, time }));
  }
}

/**
 * Turns `/name arguments` lines, and blocks such as `/write … /endwrite`, into tool calls whose input
 * is `{ args, body? }`, or null if they were cut short. Each keeps its text as `raw`.
 */
export function commandLines({
  names = arbiterNames.split(' '),
}: CommandLineOptions = {}): MonoTypeOperatorFunction<AgentEvent> {
  const bare = names.map((name) => name.replace(/^\//, ''));
  return operatorOf((emit) => textFilter(emit, (first) => new CommandRewriter(first, emit, bare)));
}
