import { html, LitElement, nothing } from 'lit';
import { property } from 'lit/decorators.js';
import { guard } from 'lit/directives/guard.js';
import { keyed } from 'lit/directives/keyed.js';
import type { Answer, ApprovalAsk, ApprovalOption, Ask, Session, SessionState } from '#core';
import { approvalsOf } from '../../controllers/run-state.js';
import { SessionController } from '../../controllers/session-controller.js';
import { isTaken, watchTakenAsks } from '../../controllers/taken-asks.js';
import { textButton } from '../../controls/buttons.js';
import { AnswerEvent } from '../../events.js';
import { icon, paths } from '../../controls/icons.js';
import { chatStrings } from '../../i18n/chat.js';
import { StringsController } from '../../i18n/strings-controller.js';
import { loadLate } from '../../load-late.js';
import { baseStyles } from '../../theme/base.styles.js';
import { controlStyles } from '../../theme/controls.styles.js';
import { loadAssistant, type Variant } from '../assistant/variant.js';
import { importReviewCard } from '../patch-review/review-queue.js';
import { renderDiff, renderInput, revealControls } from '../tool-row/call-details.js';
import { callDetailsStyles } from '../tool-row/call-details.styles.js';
import { callOf, envelopeOf, fieldsOf, textOf, verbOf } from '../tool-row/describe.js';
import { approvalCardStyles } from './approval-card.styles.js';

const labels = {
  'allow-once': 'allowOnce',
  'allow-always': 'allowAlways',
  'reject-once': 'rejectOnce',
  'reject-always': 'rejectAlways',
} as const;

type Choice = Omit<ApprovalOption, 'id'> & { readonly answer: Answer };

const rejection: Choice = { kind: 'reject-once', answer: { approved: false } };

function choicesOf({ kind = 'approval', options }: ApprovalAsk): Choice[] {
  if (kind !== 'approval') return [rejection];
  if (options?.length)
    return options.map((option) => ({ ...option, answer: { optionId: option.id } }));
  return [{ kind: 'allow-once', answer: { approved: true } }, rejection];
}

/**
 * Asks for permission, with the host's own options and all of what is being allowed. In a session
 * it shows the oldest request that waits, from any depth of sub-agent, or nothing. It draws a
 * request of the kind `form` as a `form-card`.
 *
 * @element approval-card
 * @fires {AnswerEvent} lt-answer - The user chose an option. Cancelable.
 * @csspart approval - The card.
 * @csspart button - Each option.
 */
export class ApprovalCard extends LitElement {
  static override styles = [baseStyles, controlStyles, callDetailsStyles, approvalCardStyles];

  /** The session to answer, in place of the one around it. */
  @property({ attribute: false }) session: Session | undefined;
  /** The request to show, in place of the session's. */
  @property({ attribute: false }) ask: ApprovalAsk | undefined;
  /** `assistant` is for customers: it shows what is asked in plain words, with no JSON. */
  @property({ reflect: true, useDefault: true }) variant: Variant = 'default';

  readonly #strings = new StringsController(this, chatStrings);
  readonly #chat: SessionController = new SessionController(this, {
    watch: (state) => this.#requestsOf(state),
  });
  /** The request whose answer is on its way to the host. */
  #answering: string | undefined;
  #reviewHasFailed = false;

  constructor() {
    super();
    watchTakenAsks(this);
  }

  protected override render(): unknown {
    const { state } = this.#chat;
    const [ask, ...others] = this.ask
      ? [this.ask]
      : this.#requestsOf(state).filter((each) => !isTaken(each));
    if (!ask) return nothing;
    if ((ask as Ask).kind === 'form') {
      return html`<form-card
        exportparts="form,field,control,button"
        .ask=${ask}
        .session=${this.session}
        ${loadLate(() => import('../form-card/define.js'))}
      ></form-card>`;
    }
    if ((ask.kind ?? 'approval') !== 'approval') {
      return keyed(ask.id, this.#renderCard(this.#plainFallback(ask), others.length));
    }
    // Some protocols name only the call, which then says what is being allowed.
    const call = callOf(ask, state?.conversation.live);
    const { name = call?.name, input = call?.input, diffs = call?.diffs } = ask;
    const words = call?.title ?? (this.variant === 'assistant' && name && verbOf(name));
    const title =
      ask.title ?? (words ? this.#strings.text('allowTitled', { title: words }) : undefined);
    // New buttons for each request, so that a key held down cannot answer one that is unseen.
    return keyed(ask.id, this.#renderCard({ ...ask, title, name, input, diffs }, others.length));
  }

  /** A kind of request that only a newer host knows can be read and rejected, but never allowed. */
  #plainFallback({ id, kind, callId, agent, native, title, ...input }: ApprovalAsk): ApprovalAsk {
    const detail = this.#strings.text('unknownAsk');
    return { id, kind, agent, title: textOf(title ?? kind), detail, input };
  }

  /** A request that is also a patch is for `patch-review`, unless that cannot draw it. */
  #requestsOf(state: SessionState | undefined): ApprovalAsk[] {
    const isReviewed = state?.capabilities.patches && customElements.get('patch-review');
    const patches = isReviewed ? state.conversation.patches : [];
    const asks = approvalsOf(state);
    const others = asks.filter((ask) => !patches.some(({ id }) => id === ask.id));
    if (others.length === asks.length || customElements.get('lt-review-card')) return others;
    if (this.#reviewHasFailed) return asks;
    importReviewCard().catch(() => {
      this.#reviewHasFailed = true;
      this.requestUpdate();
      void customElements.whenDefined('lt-review-card').then(() => this.requestUpdate());
    });
    return others;
  }

  #renderCard(ask: ApprovalAsk, waiting: number): unknown {
    const strings = this.#strings;
    const { title, name, detail } = ask;
    const { refusal, state } = this.#chat;
    const agent = this.variant !== 'assistant' && (ask.agent ?? state?.conversation.info.agent);
    const heading =
      title ?? (name ? strings.text('allowTool', { name }) : strings.text('approval'));
    const subject = this.#renderSubject(ask);
    return html`<div
      class="card"
      part="approval"
      role="group"
      aria-label=${strings.text('approval')}
    >
      <div class="heading">
        ${icon(paths.shield)}<bdi id="title">${heading}</bdi>
        ${agent ? html`<span class="agent" dir="auto">${strings.text('askedBy', { agent })}</span>` : nothing}
        ${waiting > 0 ? html`<span>${strings.text('moreWaiting', { count: waiting })}</span>` : nothing}
      </div>
      ${
        subject === nothing && !detail
          ? nothing
          : html`<div class="body" tabindex="0" role="group" aria-labelledby="title">
              ${detail ? html`<p class="detail" dir="auto">${detail}</p>` : nothing}
              <div class="subject">${subject}</div>
              <lt-overflow-cue
                ${loadLate(() => import('../../controls/overflow-cue.define.js'))}
              ></lt-overflow-cue>
            </div>`
      }
      ${refusal ? html`<p class="refusal" role="alert">${refusal}</p>` : nothing}
      <div class="options">
        ${choicesOf(ask).map(({ kind, label, answer }) => {
          const choose = (event: Event): void => {
            // The second half of a double click would land on the next request.
            if ((event as MouseEvent).detail < 2) void this.#answer(ask.id, answer);
          };
          const name = label ?? (Object.hasOwn(labels, kind) ? strings.text(labels[kind]) : kind);
          return textButton(name, choose, kind === 'allow-once');
        })}
      </div>
    </div>`;
  }

  #renderSubject({ name, input, diffs }: ApprovalAsk): unknown {
    if (diffs?.length) return [guard([diffs], () => diffs.map(renderDiff)), this.#renderInput()];
    const patch = envelopeOf({ name, input });
    if (!patch) return this.#renderInput(input);
    // The other arguments, such as a folder, matter to the decision, so they stay beside the patch.
    const hasOthers = (fieldsOf(input)?.length ?? 0) > 1;
    return [renderDiff({ patch }), this.#renderInput(hasOthers ? input : undefined)];
  }

  #renderInput(input?: unknown): unknown {
    if (this.variant !== 'assistant')
      return input == null ? nothing : renderInput(input, revealControls);
    // It is drawn even with no input, since it brings the card's styles.
    return html`<lt-request-summary
      .input=${input}
      .reveal=${revealControls}
      ${loadAssistant()}
    ></lt-request-summary>`;
  }

  async #answer(askId: string, answer: Answer): Promise<void> {
    if (this.#answering === askId) return;
    this.#answering = askId;
    await this.#chat.request(new AnswerEvent(askId, answer));
    this.#answering = undefined;
  }
}
