// Who is speaking in a graph's stream, and the tool calls that each of them has made.
import type { Part } from '#core';
import type { Output } from '../../decode/output.js';
import { string, stringify, type Fields } from '../../json.js';
import { toolEnd } from '../common-events.js';

/** The graph itself, or a subgraph, which is shown as a sub-agent. */
export interface Agent {
  readonly output: Output;
  readonly parent?: Agent;
  /** The call that it runs under: a tool's, or a row of its own. */
  readonly callId?: string;
  /** Its node, if it has a row of its own. */
  readonly node?: string;
  /** The node has returned. Its row stays open until it is known whether it gave the answer. */
  isFinished?: boolean;
}

export interface Call {
  readonly callId: string;
  readonly name: string;
  readonly agent: Agent;
  input?: unknown;
  /** A sub-agent runs under it. */
  isTaken?: boolean;
}

/** The subgraph that a model spoke in. A model that a tool calls counts as one. */
export function pathOf({ langgraph_checkpoint_ns, checkpoint_ns }: Fields): string[] | undefined {
  const segments = string(langgraph_checkpoint_ns ?? checkpoint_ns)?.split('|');
  return segments?.at(-1)?.startsWith('tools:') ? segments : segments?.slice(0, -1);
}

export class Agents {
  readonly root: Agent;
  /** Calls that have no result yet. */
  readonly open = new Map<string, Call>();
  readonly #byTask = new Map<string, Agent>();
  readonly #ended = new Set<string>();
  /** Calls from before this stream, which are shown only if their result comes in it. */
  readonly #earlier = new Map<string, Fields>();

  /** `shown` is what earlier responses of the run said. */
  constructor(output: Output, shown: readonly Part[]) {
    this.root = { output };
    this.#recall(shown, this.root);
  }

  /** The agent at a path. `prompt` is what it was asked, which tells the call that started it. */
  at(path: readonly string[], prompt?: string): Agent {
    let agent = this.root;
    // A bare number counts the subgraphs that one node has called.
    for (const task of path.filter((segment) => !/^\d+$/.test(segment))) {
      agent = this.#byTask.get(task) ?? this.#start(task, agent, prompt);
    }
    return agent;
  }

  /** Says that what happens in this task belongs under this call. */
  bind(task: string, call: Call): Agent {
    const { callId, agent: parent } = call;
    const agent = { output: this.root.output.under(callId), parent, callId };
    call.isTaken = true;
    this.#byTask.set(task, agent);
    return agent;
  }

  knows(callId: string): boolean {
    return this.open.has(callId) || this.#ended.has(callId);
  }

  startCall(agent: Agent, callId: string, name: unknown): Call {
    const call = { callId, name: string(name) ?? 'tool', agent };
    this.open.set(callId, call);
    this.#ended.delete(callId);
    agent.output.startCall({ callId, name: call.name });
    return call;
  }

  wholeCall(agent: Agent, callId: string, { name, args }: Fields): Call {
    const call = this.startCall(agent, callId, name);
    const isText = typeof args === 'string';
    call.input = isText ? undefined : (args ?? {});
    if (isText) agent.output.callInput(callId, args);
    agent.output.emit({ type: 'tool.ready', callId, input: call.input });
    return call;
  }

  /** Notes the model's id for a call that was shown under the id of its run. */
  markEnded(callId: string): void {
    this.#ended.add(callId);
  }

  remember(call: Fields): void {
    this.#earlier.set(String(call.id), call);
  }

  /** Gives a call its result, unless it has one. `name` is for a call that was never seen. */
  endCall(callId: string, result: unknown, isError: boolean, name?: unknown, at = this.root): void {
    if (this.#ended.has(callId)) return;
    const { agent } =
      this.open.get(callId) ?? this.wholeCall(at, callId, this.#earlier.get(callId) ?? { name });
    this.#closeRows((row) => row.parent?.callId === callId);
    this.open.delete(callId);
    this.#ended.add(callId);
    agent.output.emit(toolEnd(callId, result, isError));
  }

  /** Notes that the subgraphs in one node of an agent, or in all, have returned. */
  finish(parent: Agent, node?: string): void {
    for (const agent of this.#byTask.values()) {
      if (agent.parent === parent && (node ?? agent.node) === agent.node) agent.isFinished = true;
    }
  }

  /** Ends the rows of an agent's subgraphs. One that speaks again gets a new row. */
  closeRowsOf(parent: Agent): void {
    this.#closeRows((row) => row.parent === parent);
  }

  /** Whether an agent's words can still be moved out of rows that only stand for nodes. */
  isInOpenNodes(agent: Agent): boolean {
    if (!agent.parent) return true;
    const isOpen = agent.node !== undefined && this.#byTask.get(agent.callId ?? '') === agent;
    return isOpen && this.isInOpenNodes(agent.parent);
  }

  #closeRows(isDue: (row: Agent) => boolean): void {
    for (const [task, row] of this.#byTask) {
      if (!isDue(row)) continue;
      this.#byTask.delete(task);
      if (row.node === undefined) continue;
      this.closeRowsOf(row);
      row.parent?.output.emit({ type: 'tool.end', callId: task });
    }
  }

  #start(task: string, parent: Agent, prompt: string | undefined): Agent {
    const waiting = [...this.open.values()].filter(
      (call) => call.agent === parent && !call.isTaken,
    );
    const quoted = prompt && JSON.stringify(prompt).slice(1, -1);
    const caller =
      waiting.length === 1
        ? waiting[0]
        : waiting.find(({ input }) => quoted && stringify(input).includes(quoted));
    if (caller) return this.bind(task, caller);
    this.#closeRows((row) => row.parent === parent && row.isFinished === true);
    const agent = this.#addRow(task, task.replace(/:[^:]*$/, ''), parent);
    const row = { callId: task, name: agent.node, providerExecuted: true };
    parent.output.wholeCall({ ...row, kind: 'agent' }, {});
    return agent;
  }

  #addRow(callId: string, node: string, parent: Agent): Agent & { node: string } {
    const agent = { output: this.root.output.under(callId), parent, callId, node };
    this.#byTask.set(callId, agent);
    return agent;
  }

  #recall(parts: readonly Part[], agent: Agent): void {
    for (const part of parts) {
      if (part.type !== 'tool') continue;
      const { callId, name, input, state, kind } = part;
      const isOpen = state === 'running' || state === 'awaiting-approval';
      let inner: Agent = { output: this.root.output.under(callId), parent: agent, callId };
      if (!isOpen) this.#ended.add(callId);
      else if (kind === 'agent') inner = this.#addRow(callId, name, agent);
      else this.open.set(callId, { callId, name, input, agent });
      this.#recall(part.parts ?? [], inner);
    }
  }
}
