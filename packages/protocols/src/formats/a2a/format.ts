// A2A 0.3 and 1.0: a message, or a task with its status and artifacts, streamed or whole.
import type { Decoder, Format, Prior } from '../../decode/format.js';
import type { Output } from '../../decode/output.js';
import { compact, object, objects, string, type Fields } from '../../json.js';
import { attachmentOf, toolEnd, warning } from '../common-events.js';
import { a2aEventOf } from './shapes.js';

/** The 1.0 SDK gives a state as its place in this list. */
const states =
  'unknown submitted working completed failed canceled input-required rejected auth-required'.split(
    ' ',
  );

const stateOf = ({ state }: Fields): string =>
  (typeof state === 'number' ? states[state] : undefined) ??
  String(state)
    .toLowerCase()
    .replace('task_state_', '')
    .replace('_', '-')
    .replace('cancelled', 'canceled');

const isUnderWay = (state: string): boolean =>
  /^(submitted|working|unknown|unspecified)$/.test(state);

const isUsers = ({ role }: Fields): boolean => /^(user|ROLE_USER|1)$/.test(String(role));

/** The parts of a message or an artifact, with the SDK's `content` put where the wire has it. */
const partsOf = ({ parts, content }: Fields): Fields[] =>
  objects(parts ?? content).map((part) => {
    const { $case: field, value } = object(part.content);
    return typeof field === 'string' ? { ...part, [field]: value } : part;
  });

const textOf = (holder: Fields): string =>
  partsOf(holder).reduce((all, { text }) => all + (string(text) ?? ''), '');

const base64Of = (raw: unknown): unknown =>
  raw instanceof Uint8Array
    ? btoa(Array.from(raw, (byte) => String.fromCharCode(byte)).join(''))
    : raw;

class A2aDecoder implements Decoder {
  readonly #output: Output;
  /** Artifacts that an earlier turn of the same task showed. */
  readonly #earlier: readonly unknown[];
  /** The text of each artifact so far. */
  readonly #artifacts = new Map<string, string>();
  readonly #seen = new Set<unknown>();
  /** What the agent last said while it worked. It is the answer if nothing else is. */
  #progress: { partId: string; text: string; lastPiece: string } | undefined;
  /** A task as it stood. One that is being continued opens in the state that it was left in. */
  #snapshot: Fields | undefined;
  #data: unknown;
  #facts = '';
  #hasAnswered = false;

  constructor(output: Output, { reply }: Prior) {
    this.#output = output;
    this.#earlier = [reply?.native?.a2a?.earlierArtifacts].flat();
  }

  read(data: Fields): boolean {
    const [kind, body = {}] = a2aEventOf(data) ?? [];
    if (!kind) return false;
    const taskId = kind === 'task' ? body.id : (body.taskId ?? body.task_id);
    const facts = compact({
      taskId: string(taskId),
      contextId: string(body.contextId ?? body.context_id),
    });
    if (this.#facts !== (this.#facts = JSON.stringify(facts))) this.#note(facts);
    const isInTask = this.#seen.has('task');
    this.#snapshot = undefined;
    this.#output.reach('open');
    if (kind === 'status') this.#readStatus(object(body.status));
    if (kind === 'artifact') this.#readArtifact(object(body.artifact), body);
    if (kind === 'task') this.#readTask(body);
    if (kind !== 'message') this.#seen.add('task');
    else if (!isUsers(body)) {
      this.#say(body);
      if (!isInTask) this.#output.reach('whole');
    }
    return true;
  }

  end(): void {
    if (!this.#snapshot) return this.#showData();
    const status = object(this.#snapshot.status);
    const history = objects(this.#snapshot.history);
    const last = history.slice(history.findLastIndex(isUsers) + 1).at(-1);
    if (stateOf(status) === 'completed' && !this.#hasAnswered && !status.message && last)
      this.#say(last);
    this.#readStatus(status);
  }

  #readTask(task: Fields): void {
    const status = object(task.status);
    for (const artifact of objects(task.artifacts)) {
      if (!this.#earlier.includes(artifact.artifactId)) this.#readArtifact(artifact, {});
    }
    if (isUnderWay(stateOf(status))) return this.#readStatus(status);
    this.#snapshot = task;
    this.#output.reach('whole');
  }

  #readStatus(status: Fields): void {
    const output = this.#output;
    const state = stateOf(status);
    const message = isUsers(object(status.message)) ? {} : object(status.message);
    if (isUnderWay(state)) return this.#readProgress(message);
    this.#note({ state, artifacts: [...this.#earlier.filter(Boolean), ...this.#artifacts.keys()] });
    if (state === 'canceled') return output.interrupt();
    if (state === 'failed' || state === 'rejected') {
      const fallback = state === 'failed' ? 'The task failed.' : 'The agent rejected the task.';
      return output.fail({ code: state, message: textOf(message) || fallback });
    }
    this.#say(message);
    if (!this.#hasAnswered && this.#progress) {
      output.emit({ type: 'part.replace', partId: this.#progress.partId, kind: 'text' });
      this.#hasAnswered = true;
    }
    this.#showData();
    if (state === 'auth-required') output.emit(warning('The agent needs you to sign in.', 'auth'));
    else if (state === 'input-required' && !this.#hasAnswered) {
      output.emit({ type: 'notice', text: 'The agent is waiting for your reply.' });
    }
    output.endMessage('stop');
  }

  /** Some agents send a line of progress in each status, and others a token of their answer. */
  #readProgress(message: Fields): void {
    const piece = textOf(message);
    if (piece) {
      const isNewLine =
        /\S \S.*\S$/s.test(this.#progress?.lastPiece ?? '') && /^\p{Lu}/u.test(piece);
      if (isNewLine) this.#endProgress();
      const progress = (this.#progress ??= {
        partId: `status-${this.#seen.size}`,
        text: '',
        lastPiece: '',
      });
      this.#seen.add(progress.partId);
      progress.text += progress.lastPiece = piece;
      this.#output.delta('thinking', piece, progress.partId);
    }
    this.#readOtherParts(message, 'status');
  }

  /** `answer` is what follows the progress. Where it says the same, only it is kept. */
  #endProgress(answer?: string): void {
    if (!this.#progress) return;
    const { partId, text } = this.#progress;
    const isRepeated = answer?.trim() === text.trim();
    this.#output.emit(
      isRepeated ? { type: 'part.retract', ids: [partId] } : { type: 'part.end', partId },
    );
    this.#progress = undefined;
  }

  #say(message: Fields): void {
    const text = textOf(message);
    // A last status often repeats the artifact.
    if (text && ![...this.#artifacts.values()].includes(text)) {
      this.#endProgress(text);
      this.#hasAnswered = true;
      this.#output.delta('text', text);
    }
    this.#readOtherParts(message, 'message');
  }

  #readArtifact(artifact: Fields, { append, lastChunk }: Fields): void {
    const partId = string(artifact.artifactId ?? artifact.artifact_id) ?? 'artifact';
    const before = this.#artifacts.get(partId) ?? '';
    const text = textOf(artifact);
    this.#artifacts.set(partId, append ? before + text : text || before);
    if (text) {
      this.#endProgress(text);
      this.#hasAnswered = true;
      if (append || !before) this.#output.delta('text', text, partId);
      else this.#output.emit({ type: 'part.replace', partId, text });
    }
    if (lastChunk) this.#output.emit({ type: 'part.end', partId });
    this.#readOtherParts(artifact, string(artifact.name) ?? partId);
  }

  #readOtherParts(holder: Fields, name: string): void {
    for (const part of partsOf(holder)) {
      if (part.text !== undefined) continue;
      const key = JSON.stringify([name, part]);
      if (this.#seen.has(key)) continue;
      this.#seen.add(key);
      const file = object(part.file ?? part);
      const attachment = attachmentOf({
        url: file.uri ?? file.url,
        base64: base64Of(file.bytes ?? file.raw),
        mediaType: file.mimeType ?? file.mediaType,
        name: file.name ?? file.filename,
      });
      this.#hasAnswered ||= attachment !== undefined;
      if (attachment) this.#output.file(attachment);
      else if (part.data !== undefined) this.#readData(part, name);
    }
  }

  /** A2A has no tool calls. Google's ADK sends its own as data, and says so in the metadata. */
  #readData({ data, metadata }: Fields, name: string): void {
    const { id, name: tool, args, response } = object(data);
    const call = { callId: String(id ?? tool), name: String(tool), providerExecuted: true };
    const { adk_type: type } = object(metadata);
    if (type === 'function_call') return this.#output.wholeCall(call, args);
    if (type === 'function_response')
      return this.#output.emit(toolEnd(call.callId, response, false));
    if (name !== 'status') this.#data = data;
    this.#output.emit({ type: 'custom', name, data });
  }

  /** Data is drawn only by an application's renderer, so an answer with nothing else shows as JSON. */
  #showData(): void {
    if (this.#hasAnswered || this.#data === undefined) return;
    this.#hasAnswered = true;
    this.#output.delta('text', `\`\`\`json\n${JSON.stringify(this.#data, null, 2)}\n\`\`\``);
  }

  #note(facts: Fields): void {
    this.#output.emit({ type: 'message.update', native: { a2a: facts } });
  }
}

/** The Agent2Agent protocol, over JSON-RPC or HTTP+JSON, and the objects of its JavaScript SDK. */
export const a2a = {
  name: 'a2a',
  createDecoder: (output, prior): Decoder => new A2aDecoder(output, prior),
} as const satisfies Format;
