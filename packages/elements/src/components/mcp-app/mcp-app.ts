import { html, LitElement, nothing, type PropertyValues } from 'lit';
import { property, state } from 'lit/decorators.js';
import { keyed } from 'lit/directives/keyed.js';
import { createId, describeError, type ApprovalAsk, type LiveSession, type Session } from '#core';
import { SessionController } from '../../controllers/session-controller.js';
import { textButton } from '../../controls/buttons.js';
import { LinkEvent, SendEvent, type AnswerEvent } from '../../events.js';
import { appStrings } from '../../i18n/apps.js';
import { chatStrings } from '../../i18n/chat.js';
import { StringsController } from '../../i18n/strings-controller.js';
import { baseStyles } from '../../theme/base.styles.js';
import { controlStyles } from '../../theme/controls.styles.js';
import type { AppHost, AppRequest } from './app-host.js';
import type { McpAppClient, McpResult } from './client.js';
import { mcpAppStyles } from './mcp-app.styles.js';

interface Question {
  readonly id: string;
  readonly request: AppRequest;
  settle(isAllowed: boolean): void;
}

const firstHeight = 160;
const maxHeight = 720;
const mostQuestions = 20;
/** An app chooses when it asks, and could do so just as the user is about to click that spot. */
const readingMs = 500;

const questionTitles = {
  tool: 'appAsksTool',
  link: 'appAsksLink',
  message: 'appAsksMessage',
} as const;

/**
 * A tool's own interface: an MCP App, in a sandboxed frame. The app has no access to the page, and
 * reaches only what its declared policy allows. It can call the tools of its own server that are
 * visible to apps, open a link and send a message, each once the user has agreed.
 *
 * @element mcp-app
 * @fires {SendEvent} lt-send - The user let the app send a message. Cancelable.
 * @fires {LinkEvent} lt-link - The user let the app open a link. Cancelable.
 * @csspart app - The box around the app.
 * @csspart app-caption - The line that says whose app it is.
 */
export class McpApp extends LitElement {
  static override styles = [baseStyles, controlStyles, mcpAppStyles];

  /** The connection to the app's server, such as the official SDK's `Client`. */
  @property({ attribute: false }) client: McpAppClient | undefined;
  /** The name of the tool whose app this is. */
  @property() tool: string | undefined;
  /** The app's `ui://` resource. By default it is the one that the tool names. */
  @property() uri: string | undefined;
  /** The arguments of the tool's call, once they are complete. */
  @property({ attribute: false }) input: Readonly<Record<string, unknown>> | undefined;
  /** The result of the tool's call. It may come after the app has opened. */
  @property({ attribute: false }) result: McpResult | undefined;
  /** Why the call will have no result, such as that it was stopped. */
  @property() error: string | undefined;
  /** The address of `mcpSandboxPage` on another origin. A page with a Content Security Policy needs it. */
  @property() sandbox: string | undefined;
  /** Whose app it is, for the caption. By default it is the tool's name. */
  @property() label: string | undefined;
  /** Says which tools the app may call without asking. By default there are none. */
  @property({ attribute: false }) allows:
    ((tool: string) => boolean | Promise<boolean>) | undefined;
  /** The session that gets the app's messages and context, in place of the one around it. */
  @property({ attribute: false }) session: Session | undefined;

  @state() private attempt = 0;
  @state() private host: AppHost | undefined;
  @state() private failure: string | undefined;
  @state() private wantedHeight = firstHeight;
  @state() private questions: readonly Question[] = [];

  readonly #strings = new StringsController(this, appStrings, chatStrings);
  readonly #chat: SessionController = new SessionController(this, { watch: () => [] });
  /** Aborted when the app that is shown is done with. */
  #life: AbortController | undefined;
  readonly #alwaysAllowed = new Set<string>();
  #height = firstHeight;
  #askedAt = 0;
  #withdrawContext: (() => void) | undefined;

  override connectedCallback(): void {
    super.connectedCallback();
    // A frame that is moved loses its page.
    if (this.hasUpdated) this.#reset();
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    this.#reset();
  }

  protected override willUpdate(changed: PropertyValues): void {
    if (['client', 'tool', 'uri', 'sandbox'].some((name) => changed.has(name))) this.#reset();
    // While it asks, an app cannot move the buttons by changing its size.
    if (this.questions.length === 0) this.#height = this.wantedHeight;
    const before = changed.get('questions') as readonly Question[] | undefined;
    if (before && before[0] !== this.questions[0]) this.#askedAt = performance.now();
  }

  protected override updated(): void {
    const frame = this.renderRoot.querySelector('iframe');
    if (frame && this.client && this.isConnected && !this.#life)
      void this.#open(frame, this.client);
    this.host?.update({ input: this.input, result: this.result, error: this.error });
  }

  protected override render(): unknown {
    const strings = this.#strings;
    const title = strings.text('appOf', { name: this.#name });
    const isLoading = !this.host && this.failure === undefined;
    const frame = html`<iframe
      title=${title}
      height=${this.#height}
      sandbox="allow-scripts allow-forms"
      referrerpolicy="no-referrer"
    ></iframe>`;
    return html`<div class="box" part="app" @transitionend=${() => this.requestUpdate()}>
        <div class="caption" part="app-caption">
          <bdi class="ellipsis">${title}</bdi>
          <span role="status">${isLoading ? strings.text('appLoading') : nothing}</span>
        </div>
        ${this.failure === undefined ? keyed(this.attempt, frame) : this.#renderFailure(this.failure)}
      </div>
      <div class="visually-hidden" role="status">
        ${this.questions.length > 0 ? strings.text('approval') : nothing}
      </div>
      ${this.questions[0] ? this.#renderQuestion(this.questions[0]) : nothing}`;
  }

  get #name(): string {
    return this.label ?? this.tool ?? this.uri ?? '';
  }

  #renderFailure(reason: string): unknown {
    const strings = this.#strings;
    return html`<div class="failure">
      <p class="refusal" role="alert" dir="auto">${strings.text('appFailed', { reason })}</p>
      ${textButton(strings.text('retry'), () => this.#reset())}
    </div>`;
  }

  #renderQuestion({ id, request, settle }: Question): unknown {
    const strings = this.#strings;
    const tool = request.kind === 'tool' ? request.name : undefined;
    const always = {
      id: 'always',
      kind: 'allow-always',
      label: strings.text('appAllowOpen'),
    } as const;
    const ask: ApprovalAsk = {
      id,
      kind: 'approval',
      title: strings.text(questionTitles[request.kind], { name: tool ?? '' }),
      input: JSON.stringify(request.input) === '{}' ? undefined : request.input,
      options: [
        { id: 'once', kind: 'allow-once' },
        ...(tool === undefined ? [] : [always]),
        { id: 'reject', kind: 'reject-once' },
      ],
    };
    const onAnswer = (event: AnswerEvent): void => {
      // The question is this element's, and no session knows of it.
      event.preventDefault();
      event.stopPropagation();
      const { optionId } = event.answer;
      if (optionId !== 'reject' && performance.now() - this.#askedAt < readingMs) return;
      settle(optionId !== 'reject');
      if (optionId !== 'always' || tool === undefined) return;
      this.#alwaysAllowed.add(tool);
      for (const other of this.questions)
        if (this.#isAlwaysAllowed(other.request)) other.settle(true);
    };
    return html`<approval-card .ask=${ask} @lt-answer=${onAnswer}></approval-card>`;
  }

  #isAlwaysAllowed(request: AppRequest): boolean {
    return request.kind === 'tool' && this.#alwaysAllowed.has(request.name);
  }

  async #confirm(request: AppRequest, signal: AbortSignal): Promise<boolean> {
    if (signal.aborted || this.#isAlwaysAllowed(request)) return !signal.aborted;
    if (this.questions.length >= mostQuestions)
      throw new Error(`An app can have ${mostQuestions} requests waiting for the user.`);
    return new Promise((resolve) => {
      const id = createId();
      const settle = (isAllowed: boolean): void => {
        this.questions = this.questions.filter((question) => question.id !== id);
        resolve(isAllowed);
      };
      signal.addEventListener('abort', () => settle(false));
      this.questions = [...this.questions, { id, request, settle }];
    });
  }

  #close(): void {
    this.#life?.abort();
    this.#provide('');
    this.#alwaysAllowed.clear();
    for (const { settle } of this.questions) settle(false);
  }

  #reset(): void {
    this.#close();
    this.#life = this.host = this.failure = undefined;
    this.attempt++;
  }

  async #open(frame: HTMLIFrameElement, client: McpAppClient): Promise<void> {
    const { signal } = (this.#life = new AbortController());
    const { tool, uri, sandbox } = this;
    try {
      const { hostApp } = await import('./app-host.js');
      const host = await hostApp({
        ...{ frame, client, tool, uri, sandbox, signal },
        context: () => this.#context(),
        allows: (name) => this.allows?.(name) ?? false,
        confirm: (request, cancelled) => this.#confirm(request, cancelled),
        onLink: (href) => {
          if (this.dispatchEvent(new LinkEvent(href))) open(href, '_blank', 'noopener,noreferrer');
        },
        onMessage: async (text) => {
          await this.#chat.request(new SendEvent(text));
          return !this.#chat.refusal;
        },
        onModelContext: (text) => this.#provide(text),
        onHeight: (height) =>
          (this.wantedHeight = Math.min(Math.max(Math.ceil(height), 0), maxHeight)),
      });
      if (!signal.aborted) this.host = host;
    } catch (error) {
      if (signal.aborted) return;
      this.#close();
      this.failure = describeError(error).message;
    }
  }

  /** What the app wants the model to know goes with each request, as the page's own context does. */
  #provide(value: string): void {
    this.#withdrawContext?.();
    const session = this.#chat.session as Partial<LiveSession> | undefined;
    const description = `What the MCP App "${this.#name}" says of its state`;
    this.#withdrawContext = value ? session?.provide?.({ description, value }) : undefined;
  }

  #context(): object {
    const [box, caption] = ['.box', '.caption'].map((selector) =>
      getComputedStyle(this.renderRoot.querySelector(selector) as Element),
    ) as [CSSStyleDeclaration, CSSStyleDeclaration];
    return {
      theme: isLight(box.color) ? 'dark' : 'light',
      locale: this.#strings.locale,
      timeZone: new Intl.DateTimeFormat().resolvedOptions().timeZone,
      platform: 'web',
      displayMode: 'inline',
      availableDisplayModes: ['inline'],
      containerDimensions: { maxHeight },
      styles: {
        variables: {
          '--color-background-primary': box.backgroundColor,
          '--color-background-secondary': caption.backgroundColor,
          '--color-text-primary': box.color,
          '--color-text-secondary': caption.color,
          '--color-border-primary': box.borderTopColor,
          '--color-ring-primary': box.outlineColor,
          '--font-sans': box.fontFamily,
        },
      },
    };
  }
}

/** A theme's colour may be in any notation, which a canvas turns into red, green and blue. */
function isLight(color: string): boolean {
  const canvas = new OffscreenCanvas(1, 1).getContext('2d', {
    willReadFrequently: true,
  }) as OffscreenCanvasRenderingContext2D;
  canvas.fillStyle = color;
  canvas.fillRect(0, 0, 1, 1);
  const [red = 0, green = 0, blue = 0] = canvas.getImageData(0, 0, 1, 1).data;
  return red + green + blue > 1.5 * 255;
}
