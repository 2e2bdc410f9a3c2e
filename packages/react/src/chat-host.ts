// A host over the AI SDK's `useChat`. The SDK keeps the messages and makes the requests. This shows
// them as a conversation, and adds what the SDK has no place for: a queue, outcomes and feedback.
import { BehaviorSubject, NEVER, of } from 'rxjs';
import {
  CommandError,
  describeError,
  emptyConversation,
  limits,
  parseCommand,
  type AgentEvent,
  type Answer,
  type Ask,
  type Command,
  type Conversation,
  type Host,
  type HostStatus,
  type Message,
  type PageOffer,
  type Prompt,
} from '#core';
import { MessageConverter, withCallsClosed, type UiMessage } from './ui-messages.js';

/** What `useChat` returns, as far as it is used here. */
export interface ChatHelpers {
  readonly id: string;
  readonly messages: readonly UiMessage[];
  readonly status: 'submitted' | 'streaming' | 'ready' | 'error';
  readonly error?: Error | undefined;
  sendMessage(message?: object, options?: object): PromiseLike<void>;
  regenerate(options?: object): PromiseLike<void>;
  resumeStream(): PromiseLike<void>;
  stop(): PromiseLike<void> | void;
  setMessages(change: unknown): void;
  addToolOutput(result: object): PromiseLike<void> | void;
  addToolApprovalResponse(response: object): PromiseLike<void> | void;
}

const isBusy = ({ status }: ChatHelpers): boolean =>
  status === 'submitted' || status === 'streaming';

/** By then React has rendered, and the SDK has begun any request that it makes by itself. */
const nextTask = (): Promise<void> => new Promise((resolve) => setTimeout(resolve));

/** The calls that a reply was left waiting on when its stream ended. */
function asksOf({ parts }: Message): Ask[] {
  return parts.flatMap((part): Ask[] => {
    if (part.type !== 'tool') return [];
    const { callId, name, input, approval, state, providerExecuted } = part;
    if (state === 'awaiting-approval' && approval)
      return [{ kind: 'approval', id: approval.askId, callId, name, input }];
    const isForPage = state === 'running' && !approval && !providerExecuted;
    return isForPage ? [{ kind: 'tool', id: callId, callId, name, input }] : [];
  });
}

/** The page's context and tools, in the fields in which `httpRunner` sends them. */
function optionsFor(page: PageOffer | undefined): object | undefined {
  if (!page) return undefined;
  const context = page.context.map(({ description, value }) => ({
    description,
    value: typeof value === 'string' ? value : JSON.stringify(value),
  }));
  const tools = page.tools.map((tool) => ({ description: '', parameters: {}, ...tool }));
  return { body: { context, tools } };
}

export class ChatHost implements Host {
  readonly events = new BehaviorSubject<AgentEvent>({
    type: 'snapshot',
    conversation: emptyConversation,
  });
  readonly status = of<HostStatus>({
    connection: 'online',
    capabilities: { stop: true, queue: true, branches: true, attachments: true },
  });
  readonly diagnostics = NEVER;
  #chat: ChatHelpers;
  #conversation = emptyConversation;
  #settledFrom: readonly UiMessage[] = [];
  readonly #settled = new WeakMap<UiMessage, Message>();
  readonly #liveConverter = new MessageConverter();
  /** What the SDK does not keep of a message, by its id. */
  readonly #notes = new Map<string, Pick<Message, 'outcome' | 'error' | 'feedback'>>();
  #queue: readonly Prompt[] = [];
  #isQueuePaused = false;
  #options: object | undefined;
  /** Answers that are on their way to the server. They hold the run open between two requests. */
  #answering = 0;
  #stopCount = 0;
  #isDraining = false;
  /** A request has begun, and React may have yet to render that. */
  #isStarting = false;

  constructor(chat: ChatHelpers) {
    this.#chat = chat;
    this.#show();
  }

  /** Takes what the latest render got from `useChat`. */
  follow(chat: ChatHelpers): void {
    const { messages, status, error } = this.#chat;
    this.#chat = chat;
    const hasFailed = chat.status === 'error' && (status !== 'error' || chat.error !== error);
    this.#isQueuePaused ||= hasFailed && this.#queue.length > 0;
    if (chat.messages !== messages || chat.status !== status || chat.error !== error) this.#show();
  }

  async dispatch(unchecked: Command): Promise<void> {
    const command = parseCommand(unchecked);
    if ('page' in command) this.#options = optionsFor(command.page);
    switch (command.type) {
      case 'send':
        return this.#send(command.prompt);
      case 'stop':
        return this.#stop();
      case 'answer':
        return this.#answer(command.askId, command.answer);
      case 'regenerate': {
        if (this.#conversation.run) throw new CommandError('busy', 'Stop the current run first.');
        const isStandIn = command.messageId === this.#standInId;
        const messageId = isStandIn ? undefined : command.messageId;
        return this.#start(this.#chat.regenerate({ messageId, ...this.#options }));
      }
      case 'resume':
        return this.#start(this.#chat.resumeStream());
      case 'queue.hold':
        return this.#changeQueued(command.promptId, { held: command.held });
      case 'queue.edit': {
        const { promptId, text, keep } = command;
        const files = this.#queue
          .find(({ id }) => id === promptId)
          ?.files?.filter((_, at, all) => keep?.length !== all.length || keep[at]);
        return this.#changeQueued(promptId, { text, held: false, ...(files && { files }) });
      }
      case 'queue.remove':
        return this.#changeQueued(command.promptId, undefined);
      case 'queue.resume':
        this.#queue = this.#queue.map(({ held, ...prompt }) => prompt);
        this.#isQueuePaused = false;
        return this.#show();
      case 'feedback': {
        const { messageId, rating, comment } = command;
        this.#note(messageId, {
          feedback: rating ? { rating, ...(comment && { comment }) } : undefined,
        });
        return this.#show();
      }
      default:
        throw new CommandError('unsupported', `useChat cannot do ${command.type}.`);
    }
  }

  /** The chat is the application's, and goes on. */
  close(): void {
    this.#queue = [];
  }

  /** The SDK has no reply until the first chunk, and none at all if the request fails before it. */
  get #standInId(): string {
    return `${this.#chat.messages.at(-1)?.id}-reply`;
  }

  get #replyId(): string {
    const last = this.#chat.messages.at(-1);
    return last?.role === 'assistant' ? last.id : this.#standInId;
  }

  /** The SDK's promises last for the whole reply. One that refuses does so at once. */
  async #start(request: PromiseLike<void>): Promise<void> {
    this.#isStarting = true;
    this.#isQueuePaused = false;
    await Promise.race([request, nextTask()]).finally(() => {
      this.#isStarting = false;
      this.#show();
    });
  }

  async #send(prompt: Prompt): Promise<void> {
    const isKnown = ({ id }: { id: string }): boolean => id === prompt.id;
    if (this.#queue.some(isKnown) || this.#chat.messages.some(isKnown)) return;
    const isBehindOthers = this.#queue.length > 0 && prompt.replaces === undefined;
    if (!this.#conversation.run && !this.#isStarting && !isBehindOthers) return this.#post(prompt);
    if (this.#queue.length >= limits.queueLength)
      throw new CommandError(
        'limit',
        `At most ${limits.queueLength} messages can wait in the queue.`,
      );
    this.#queue = [...this.#queue, prompt];
    this.#show();
  }

  /** With no changes, the prompt is removed. */
  #changeQueued(promptId: string, changes: Partial<Prompt> | undefined): void {
    if (!this.#queue.some(({ id }) => id === promptId))
      throw new CommandError('not-found', 'That message has left the queue already.');
    this.#queue = this.#queue.flatMap((prompt) =>
      prompt.id !== promptId ? prompt : changes ? { ...prompt, ...changes } : [],
    );
    this.#isQueuePaused &&= this.#queue.length > 0;
    this.#show();
  }

  #post({ id, text, files = [], metadata, replaces: messageId }: Prompt): Promise<void> {
    const parts = [
      ...files.map(({ url, mediaType, name }) => ({
        type: 'file',
        url,
        mediaType,
        filename: name,
      })),
      ...(text ? [{ type: 'text', text }] : []),
    ];
    if (this.#chat.status === 'error') this.#closeCalls();
    const message = { id, parts, metadata, messageId };
    return this.#start(this.#chat.sendMessage(message, this.#options));
  }

  async #drain(): Promise<void> {
    this.#isDraining = true;
    await nextTask();
    this.#isDraining = false;
    const [prompt, ...rest] = this.#queue;
    if (!prompt || prompt.held || this.#isQueuePaused) return;
    if (this.#conversation.run || this.#isStarting) return;
    this.#queue = rest;
    await this.#post(prompt);
  }

  async #stop(): Promise<void> {
    if (!this.#conversation.run) return;
    this.#stopCount++;
    this.#note(this.#replyId, { outcome: 'interrupted', error: undefined });
    await this.#chat.stop();
    this.#closeCalls();
    await nextTask();
    this.#show();
  }

  #closeCalls(): void {
    this.#chat.setMessages((messages: UiMessage[]) =>
      messages.map((message) => (message === messages.at(-1) ? withCallsClosed(message) : message)),
    );
  }

  async #answer(askId: string, { approved, reason, output, error }: Answer): Promise<void> {
    const ask = this.#conversation.asks.find(({ id }) => id === askId);
    if (!ask)
      throw new CommandError('not-found', 'That request is no longer waiting for an answer.');
    if (ask.kind === 'approval' && approved === undefined)
      throw new CommandError('invalid', 'An approval needs "approved".');
    const options = this.#options;
    const stopCount = this.#stopCount;
    const result = error === undefined ? { output } : { state: 'output-error', errorText: error };
    const stepsSoFar = (): number | undefined => this.#chat.messages.at(-1)?.parts.length;
    const before = stepsSoFar();
    this.#answering++;
    try {
      await (ask.kind === 'approval'
        ? this.#chat.addToolApprovalResponse({ id: askId, approved, reason, options })
        : this.#chat.addToolOutput({ tool: ask.name, toolCallId: askId, ...result, options }));
      await nextTask();
      // Without `sendAutomaticallyWhen`, the SDK would leave the last answer unsent.
      const isUnsent =
        this.#chat.status === 'ready' && stepsSoFar() === before && stopCount === this.#stopCount;
      if (isUnsent && this.#answering === 1 && this.#conversation.asks.length === 0)
        await this.#start(this.#chat.sendMessage(undefined, options));
    } finally {
      this.#answering--;
      this.#show();
    }
  }

  #note(id: string, note: Pick<Message, 'outcome' | 'error' | 'feedback'>): void {
    this.#notes.set(id, { ...this.#notes.get(id), ...note });
    this.#settledFrom = [];
  }

  /** The messages before the live one. While a reply streams, this is the same list each time. */
  #settle(sources: readonly UiMessage[]): readonly Message[] {
    const before = this.#settledFrom;
    const { messages } = this.#conversation;
    const isSame = sources.length === before.length && sources.length === messages.length;
    if (isSame && sources.every((source, index) => source === before[index])) return messages;
    this.#settledFrom = sources;
    return sources.map((source, index) => {
      const parentId = sources[index - 1]?.id ?? null;
      const known =
        this.#settled.get(source) ?? new MessageConverter().convert(source, parentId, false);
      const facts = { parentId, ...this.#notes.get(source.id) };
      const isCurrent = Object.entries(facts).every(
        ([key, fact]) => known[key as keyof Message] === fact,
      );
      const message = isCurrent ? known : { ...known, ...facts };
      this.#settled.set(source, message);
      return message;
    });
  }

  #show(): void {
    const { messages: all, status, error } = this.#chat;
    const before = this.#conversation;
    const isStreaming = isBusy(this.#chat);
    const id = this.#replyId;
    const hasReply = all.at(-1)?.id === id;
    const earlier = hasReply ? all.slice(0, -1) : all;
    const reply = (hasReply && all.at(-1)) || ({ id, role: 'assistant', parts: [] } as const);
    if (status === 'error' && all.length > 0)
      this.#note(id, { outcome: 'failed', error: describeError(error) });
    // A reply that is tried again, or rejoined, may have the id that it had.
    else if (isStreaming && !before.run && this.#notes.has(id))
      this.#note(id, { outcome: undefined, error: undefined });

    const draft = this.#liveConverter.convert(reply, earlier.at(-1)?.id ?? null, true);
    const hasEnded = !!this.#notes.get(id)?.outcome;
    const asks = hasEnded || isStreaming ? [] : asksOf(draft);
    const isOpen = isStreaming || asks.length > 0 || (this.#answering > 0 && !hasEnded);
    const conversation: Conversation = {
      ...before,
      messages: this.#settle(isOpen ? earlier : hasEnded ? [...earlier, reply] : all),
      live: isOpen ? draft : null,
      run: isOpen ? (before.run ?? { id, startedAt: Date.now() }) : null,
      asks:
        String(asks.map((ask) => ask.id)) === String(before.asks.map((ask) => ask.id))
          ? before.asks
          : asks,
      queue: this.#queue,
      queuePaused: this.#isQueuePaused,
    };
    this.#conversation = conversation;
    this.events.next({ type: 'snapshot', conversation });
    if (!isOpen && this.#queue.length > 0 && !this.#isDraining) this.#drain().catch(reportError);
  }
}
