// The events of `astream_events` and `streamEvents`. Every runnable in a chain repeats what passes
// through it, prompts included, so only models, tools, retrievers and the outermost run are read.
import { describeError } from '#core';
import { object, objects, string, stringify, type Fields } from '../../json.js';
import { pathOf, type Call } from './agents.js';
import { messageOf, messagesOf } from './messages.js';
import { isMessage } from './shapes.js';
import type { Transcript } from './transcript.js';

/** Hears what the outermost run streams, and then what it returns. */
type RootListener = (value: unknown, isOutput: boolean) => void;

/** A model without a chat format gives a string, or an object with `text`. */
function modelOutputOf(value: unknown): unknown {
  const { generations } = object(value);
  const generation: unknown = Array.isArray(generations) ? generations.flat()[0] : value;
  const fields = object(object(generation).kwargs ?? generation);
  if (isMessage(generation) || fields.message) return fields.message ?? generation;
  return { type: 'ai', content: string(generation) ?? fields.text, ...fields };
}

export class RunEvents {
  readonly #transcript: Transcript;
  readonly #onRoot: RootListener;
  /** By the id of the tool's run. */
  readonly #running = new Map<string, Call>();
  /** Tools that threw. An interrupt is thrown too, so what follows tells whether they failed. */
  readonly #thrown = new Map<Call, string>();
  #rootId: unknown;
  #hasBegun = false;

  constructor(transcript: Transcript, onRoot: RootListener) {
    this.#transcript = transcript;
    this.#onRoot = onRoot;
  }

  /** The outermost run has started and not ended. */
  get isUnfinished(): boolean {
    return this.#rootId !== undefined;
  }

  read({ event, name, data, run_id: id, tags, metadata: stated, parent_ids }: Fields): void {
    const { chunk, input, output, error } = object(data);
    const metadata = object(stated);
    const runId = string(id);
    const { root } = this.#transcript.agents;
    const isFirst = !this.#hasBegun;
    const isRoot = id === this.#rootId || (Array.isArray(parent_ids) && parent_ids.length === 0);
    const isHidden = Array.isArray(tags) && tags.some((tag) => /(^|:)nostream$/.test(tag));
    const tool = [...this.#running.keys()].slice(-1);
    const path = pathOf(metadata) ?? tool;
    this.#hasBegun = true;
    switch (event) {
      case 'on_chat_model_start':
        return this.failThrown();
      case 'on_chat_model_stream':
      case 'on_llm_stream': {
        const origin = { path, source: 'events', runId, step: metadata.langgraph_step };
        if (!isHidden) this.#transcript.stream(messageOf(modelOutputOf(chunk)), origin);
        return;
      }
      case 'on_chat_model_end':
      case 'on_llm_end':
        if (!isHidden && output)
          this.#transcript.whole(messageOf(modelOutputOf(output)), path, runId);
        return;
      case 'on_tool_start':
        return this.#startTool(runId ?? String(name), name, input, metadata);
      case 'on_tool_end':
      case 'on_tool_error':
        return this.#endTool(runId ?? String(name), output, error);
      case 'on_retriever_end':
        for (const document of objects(object(output).documents ?? output)) {
          const {
            source,
            url = source,
            title,
          } = object(object(document.kwargs ?? document).metadata);
          const isLink = /^https?:/.test(String(url));
          root.output.source({ url: isLink && url, title: title ?? (!isLink && url) });
        }
        return;
      case 'on_custom_event':
        return root.output.emit({ type: 'custom', name: string(name) ?? 'custom', data });
      case 'on_chain_start':
        if (isFirst) this.#rootId = id;
        return;
      case 'on_chain_stream':
        if (isRoot) this.#onRoot(chunk, false);
        return;
      case 'on_chain_end':
        if (!isRoot) return;
        this.#rootId = undefined;
        return this.#onRoot(output, true);
    }
  }

  /** The run went on or ended with no interrupt, so the tools that threw have failed. */
  failThrown(): void {
    for (const [{ callId }, error] of this.#thrown)
      this.#transcript.agents.endCall(callId, error, true);
    this.#thrown.clear();
  }

  /** A tool's run does not name the call that it answers, so it is found by its name and input. */
  #startTool(runId: string, name: unknown, input: unknown, metadata: Fields): void {
    const { agents } = this.#transcript;
    const tasks = string(metadata.langgraph_checkpoint_ns)?.split('|') ?? [];
    const agent = agents.at(tasks.slice(0, -1));
    this.#transcript.closeDrafts((draft) => draft.agent === agent);
    const running = new Set(this.#running.values());
    const named = [...agents.open.values()].filter(
      (call) => call.name === name && !running.has(call),
    );
    const call =
      named.find((candidate) => stringify(candidate.input) === stringify(input)) ??
      named[0] ??
      agents.wholeCall(agent, runId, { name, args: typeof input === 'string' ? { input } : input });
    this.#running.set(runId, call);
    agents.bind(tasks.at(-1) ?? runId, call);
  }

  #endTool(runId: string, output: unknown, error: unknown): void {
    const call = this.#running.get(runId);
    this.#running.delete(runId);
    // A tool may return a `Command`, which holds its result among its changes to the state.
    const results = messagesOf(object(object(output).update).messages ?? object(output));
    const result = results.findLast(({ role }) => role === 'tool');
    if (!call) return result && this.#transcript.whole(result, []);
    // JavaScript puts the stack after a blank line.
    if (error)
      return void this.#thrown.set(call, describeError(error).message.replace(/\n\n[^]*/, ''));
    const { content = output, status, tool_call_id: id } = result?.fields ?? {};
    const { agents } = this.#transcript;
    const callId = agents.knows(String(id)) ? String(id) : call.callId;
    this.#transcript.closeDrafts((draft) => draft.agent.callId === callId);
    agents.endCall(callId, content, status === 'error');
    if (string(id)) agents.markEnded(String(id));
  }
}
