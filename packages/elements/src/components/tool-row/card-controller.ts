// Joins a row to its session while its call is under way: it finds the ask that the call waits on,
// and gives the call's renderer the input so far and a way to answer.
import { ContextConsumer } from '@lit/context';
import { html, nothing, type ReactiveController, type ReactiveElement } from 'lit';
import { describeError, type Answer, type Ask, type Session } from '#core';
import { isWorking } from '../../controllers/run-state.js';
import { sessionContext } from '../../controllers/session-context.js';
import { claimed } from '../../controllers/session-controller.js';
import { takeAsk } from '../../controllers/taken-asks.js';
import { AnswerEvent } from '../../events.js';
import {
  mountRenderer,
  ownSessionOf,
  rendererFor,
  type Renderer,
  type Renderers,
  type ToolRenderer,
} from '../../parts/renderers.js';
import { isUnderway, type ToolCall } from './describe.js';
import type { PartialInput } from './partial-input.js';
import { WholeCall } from './whole-call.js';

type Row = ReactiveElement & { tool?: ToolCall; renderers?: Renderers };

/** A card that confirms need not know whether its call waits for an approval or for a result. */
function fitted(ask: Ask, answer: Answer): Answer {
  const hasResult = answer.output !== undefined || answer.error !== undefined;
  return ask.kind === 'tool' && !hasResult ? { output: answer } : answer;
}

export class CardController implements ReactiveController {
  readonly whole: WholeCall;
  /** Why the host refused the card's last answer. */
  #refusal: string | undefined;
  readonly #row: Row;
  readonly #around: ContextConsumer<typeof sessionContext, Row>;
  #followed: Session | undefined;
  #unsubscribe: (() => void) | undefined;
  #ask: Ask | undefined;
  /** Wakes an answer that was given before its ask was open. */
  #onAsk: ((ask: Ask | undefined) => void) | undefined;
  #isAnswering = false;
  #renderer: ToolRenderer | undefined;
  /** The renderer with its third argument. */
  #mounted: Renderer<ToolCall> | undefined;
  #takesAnswer = false;
  /** The call as it was when the renderer threw. */
  #threwOn: ToolCall | undefined;
  #saysFailed = false;
  #partial: PartialInput | 'loading' | undefined;
  #streaming: ToolCall | undefined;
  #shown: ToolCall | undefined;

  constructor(row: Row) {
    this.#row = row;
    this.whole = new WholeCall(row);
    this.#around = new ContextConsumer(row, { context: sessionContext, subscribe: true });
    row.addController(this);
  }

  /** The renderer's view is there and working. */
  get isShown(): boolean {
    return !!this.#mounted && !this.#threwOn && !this.#saysFailed;
  }

  get replacesRow(): boolean {
    const { tool, renderers } = this.#row;
    return this.isShown && !!tool && !!renderers?.replacesRow?.includes(tool.name);
  }

  /** The call waits on a form, or on its own card. */
  get waitsForUser(): boolean {
    return this.#ask?.kind === 'form' || !!this.#taken;
  }

  /** The slot for the renderer's view, if there is one, and what fetches a large result for it or an open row. */
  render(tool: ToolCall, isOpen = false): unknown {
    const hasView = !!this.#mounted && !this.#threwOn;
    return [this.#renderView(tool), this.whole.render(tool, isOpen || hasView)];
  }

  #renderView(tool: ToolCall): unknown {
    // A renderer is never given an excerpt. Until the rest has come, it keeps the call that it had.
    const shown = (this.#shown = this.whole.onlyWhole(tool) ?? this.#shown);
    if (!this.#mounted || this.#threwOn || !shown) return undefined;
    const call = this.#withInputSoFar(shown);
    const onFailure = (): void => {
      this.#threwOn = call;
      this.#row.requestUpdate();
    };
    const refusal = this.#refusal;
    return html`<slot class="data" ${mountRenderer(this.#mounted, call, onFailure)}></slot>
      ${refusal ? html`<p class="refusal" role="alert">${refusal}</p>` : nothing}`;
  }

  hostConnected(): void {
    this.#row.requestUpdate();
  }

  hostUpdate(): void {
    const { tool, renderers, isConnected } = this.#row;
    const renderer = tool && rendererFor(renderers?.tools, tool);
    if (renderer !== this.#renderer) this.#use(renderer);
    // A renderer that cannot draw half an input gets another try with the whole.
    const wasPartial =
      this.#threwOn?.state === 'input-streaming' && this.#threwOn.input !== undefined;
    if (wasPartial && tool?.state !== 'input-streaming') this.#threwOn = undefined;
    this.#follow(isConnected && tool && isUnderway(tool.state) ? this.#session : undefined);
    this.#findAsk();
    takeAsk(this, this.#taken);
  }

  hostDisconnected(): void {
    this.#follow(undefined);
    takeAsk(this, undefined);
  }

  get #session(): Session | undefined {
    return ownSessionOf(this.#row) ?? this.#around.value;
  }

  get #taken(): Ask | undefined {
    const ask = this.#ask;
    // A paused transcript has not drawn the approval, so its card cannot be showing it.
    const isDrawn = ask?.kind === 'tool' || (ask && ask.id === this.#row.tool?.approval?.askId);
    return isDrawn && this.#takesAnswer && this.isShown ? ask : undefined;
  }

  #use(renderer: ToolRenderer | undefined): void {
    this.#renderer = renderer;
    this.#threwOn = undefined;
    this.#takesAnswer = this.#saysFailed = false;
    const session = (): Session | undefined => this.#session;
    const takeAnswer = (): ((answer: Answer) => Promise<boolean>) => {
      if (!this.#takesAnswer) this.#row.requestUpdate();
      this.#takesAnswer = true;
      return this.#answer;
    };
    const context = {
      get session() {
        return session();
      },
      // A renderer that only shows its call never reads this, and keeps the default card.
      get answer() {
        return takeAnswer();
      },
      setFailed: (hasFailed: boolean): void => {
        this.#saysFailed = hasFailed;
        this.#row.requestUpdate();
      },
    };
    this.#mounted = renderer && ((container, call) => renderer(container, call, context));
  }

  #follow(session: Session | undefined): void {
    if (session === this.#followed) return;
    this.#unsubscribe?.();
    this.#onAsk?.(undefined);
    this.#followed = session;
    this.#refusal = undefined;
    this.#unsubscribe = session?.subscribe(() => this.#findAsk() && this.#row.requestUpdate());
  }

  /** Returns whether it is another than before. */
  #findAsk(): boolean {
    const before = this.#ask;
    const state = this.#followed?.state;
    const callId = this.#row.tool?.callId;
    const asks = (callId !== undefined && isWorking(state) && state?.conversation.asks) || [];
    this.#ask = asks.find((ask) => ask.callId === callId);
    if (this.#ask) this.#onAsk?.(this.#ask);
    return this.#ask !== before;
  }

  readonly #answer = async (answer: Answer): Promise<boolean> => {
    const session = this.#followed;
    const { state, approval } = this.#row.tool ?? {};
    // A second press of "Confirm" must not become the result that the call goes on to wait for.
    const isRepeat =
      approval?.approved !== undefined && (answer.approved ?? answer.optionId) !== undefined;
    this.#findAsk();
    // Nobody can agree to an input that is not all there.
    const isEarly = state === 'input-streaming' && !this.#ask;
    if (!session || this.#isAnswering || isRepeat || isEarly) return false;
    this.#isAnswering = true;
    this.#refusal = undefined;
    try {
      // Over HTTP, a call is whole some time before its response ends and its ask opens.
      const ask = this.#ask ?? (await new Promise<Ask | undefined>((wake) => (this.#onAsk = wake)));
      if (!ask) return false;
      const intent = new AnswerEvent(ask.id, fitted(ask, answer));
      claimed.add(intent);
      if (!this.#row.dispatchEvent(intent)) return false;
      await session.answer(intent.askId, intent.answer);
      return true;
    } catch (error) {
      if (this.#followed) this.#refusal = describeError(error).message;
      return false;
    } finally {
      this.#isAnswering = false;
      this.#onAsk = undefined;
      this.#row.requestUpdate();
    }
  };

  #withInputSoFar(tool: ToolCall): ToolCall {
    const { state, input, inputText } = tool;
    if (state !== 'input-streaming' || input !== undefined || !inputText) {
      this.#partial = this.#streaming = undefined;
      return tool;
    }
    if (!this.#partial) void this.#loadParser();
    if (typeof this.#partial !== 'object') return tool;
    const next = { ...tool, input: this.#partial.read(inputText) };
    // A renderer with no `update` is made again for each new object.
    const isSame = Object.entries(next).every(
      ([name, value]) => this.#streaming?.[name as keyof ToolCall] === value,
    );
    return (this.#streaming = (isSame && this.#streaming) || next);
  }

  async #loadParser(): Promise<void> {
    this.#partial = 'loading';
    // Without it, the renderer still gets the input once that is whole.
    const loaded = await import('./partial-input.js').catch(() => undefined);
    if (loaded && this.#partial === 'loading') this.#partial = new loaded.PartialInput();
    this.#row.requestUpdate();
  }
}
