import { html, LitElement, nothing } from 'lit';
import { property } from 'lit/decorators.js';
import { keyed } from 'lit/directives/keyed.js';
import type { Answer, Ask, FormAsk, Session, SessionState } from '#core';
import { approvalsOf } from '../../controllers/run-state.js';
import { SessionController } from '../../controllers/session-controller.js';
import { AnswerEvent } from '../../events.js';
import { chatStrings } from '../../i18n/chat.js';
import { formStrings } from '../../i18n/form.js';
import { StringsController } from '../../i18n/strings-controller.js';
import { baseStyles } from '../../theme/base.styles.js';
import { controlStyles } from '../../theme/controls.styles.js';
import { approvalCardStyles } from '../approval-card/approval-card.styles.js';
import { renderInput, revealControls } from '../tool-row/call-details.js';
import { callDetailsStyles } from '../tool-row/call-details.styles.js';
import { readField, renderField, type Control, type Reading } from './controls.js';
import { forgetEntries, keepEntries, restoreEntries } from './entries.js';
import { fieldsOf, type Field } from './fields.js';
import { formCardStyles } from './form-card.styles.js';

const oldestForm = (state: SessionState | undefined): FormAsk | undefined =>
  (approvalsOf(state) as Ask[]).find((ask) => ask.kind === 'form');

function outputOf(fields: readonly Field[], readings: readonly Reading[]): unknown {
  const entries = fields.map(({ name, isNullWhenEmpty }, index) => {
    const value = readings[index]?.value;
    return [name, value === undefined && isNullWhenEmpty ? null : value] as const;
  });
  const [only] = entries;
  if (only && only[0] === undefined) return only[1];
  return Object.fromEntries(entries.filter(([, value]) => value !== undefined));
}

/**
 * Draws the JSON Schema of an ask of the kind `form`, checks what is entered, and answers with it.
 * In a session it shows the oldest form that waits, or nothing. `approval-card` loads and draws one
 * for each form, so a page needs only one of the two.
 *
 * @element form-card
 * @fires {AnswerEvent} lt-answer - The user submits or declines. Cancelable.
 * @csspart form - The card.
 * @csspart field - Each field, with its label and notes.
 * @csspart control - Each text box, list and lone checkbox.
 * @csspart button - Submit and Decline.
 */
export class FormCard extends LitElement {
  static override styles = [
    baseStyles,
    controlStyles,
    callDetailsStyles,
    approvalCardStyles,
    formCardStyles,
  ];

  /** The session to answer, in place of the one around it. */
  @property({ attribute: false }) session: Session | undefined;
  /** The form to show, in place of the session's. */
  @property({ attribute: false }) ask: FormAsk | undefined;

  readonly #strings = new StringsController(this, chatStrings, formStrings);
  readonly #chat = new SessionController(this, { watch: (state) => [oldestForm(state)] });
  #shownId: string | undefined;
  #form: HTMLFormElement | null = null;
  /** By field. Nothing is marked as wrong before the first try to submit. */
  #problems: readonly (string | undefined)[] | undefined;
  #isAnswering = false;

  protected override render(): unknown {
    const ask = this.ask ?? oldestForm(this.#chat.state);
    if (ask?.id !== this.#shownId) this.#problems = this.#chat.refusal = undefined;
    this.#shownId = ask?.id;
    return ask ? keyed(ask.id, this.#renderForm(ask)) : nothing;
  }

  protected override updated(): void {
    const form = this.renderRoot.querySelector('form');
    const { session, state } = this.#chat;
    const ask = this.ask ?? oldestForm(state);
    if (form !== this.#form && session && ask) restoreEntries(session.id, ask, this.#controls);
    this.#form = form;
  }

  #renderForm(ask: FormAsk): unknown {
    const { id, agent, title, detail, input, schema } = ask;
    const strings = this.#strings;
    const { refusal } = this.#chat;
    const fields = fieldsOf(schema);
    const submit = (event: Event): void => {
      event.preventDefault();
      const readings = this.#check(fields);
      const wrong = readings.findIndex(({ problem }) => problem);
      if (wrong < 0) void this.#answer(id, { approved: true, output: outputOf(fields, readings) });
      // Once the problem is drawn, so that a screen reader says it with the field.
      else void this.updateComplete.then(() => this.#controlsOf(wrong)[0]?.focus());
    };
    const onInput = (): void => {
      if (this.#chat.session) keepEntries(this.#chat.session.id, ask, this.#controls);
      if (this.#problems) this.#check(fields);
    };
    // The second half of a double click would land on the next request.
    const ignoreSecondClick = (click: MouseEvent): unknown =>
      click.detail > 1 && click.preventDefault();
    const decline = (click: MouseEvent): unknown =>
      click.detail < 2 && this.#answer(id, { approved: false });
    return html`<form
      class="card"
      part="form"
      novalidate
      aria-labelledby="title"
      @submit=${submit}
      @input=${onInput}
    >
      <div class="heading">
        <bdi id="title">${title ?? strings.text('waitingForYou')}</bdi>
        ${agent ? html`<span dir="auto">${strings.text('askedBy', { agent })}</span>` : nothing}
      </div>
      <div class="body">
        ${detail ? html`<p class="detail" dir="auto">${detail}</p>` : nothing}
        ${
          input == null
            ? nothing
            : html`<div class="subject" tabindex="0" role="group" aria-labelledby="title">
                ${renderInput(input, revealControls)}
              </div>`
        }
        ${fields.map((field, index) => renderField(field, `field-${index}`, this.#problems?.[index], strings))}
        <lt-overflow-cue items=".entry" phrase="moreFieldsBelow"></lt-overflow-cue>
      </div>
      <div class="options">
        ${refusal ? html`<p class="refusal" role="alert">${refusal}</p>` : nothing}
        <button class="button primary" part="button" @click=${ignoreSecondClick}>
          ${strings.text('formSubmit')}
        </button>
        <button class="button" part="button" type="button" @click=${decline}>
          ${strings.text('formDecline')}
        </button>
      </div>
    </form>`;
  }

  get #controls(): Control[] {
    return [...this.renderRoot.querySelectorAll<Control>('[name^=field-]')];
  }

  #controlsOf(index: number): Control[] {
    return [...this.renderRoot.querySelectorAll<Control>(`[name=field-${index}]`)];
  }

  #check(fields: readonly Field[]): Reading[] {
    const readings = fields.map((field, index) =>
      readField(field, this.#controlsOf(index), this.#strings),
    );
    this.#problems = readings.map(({ problem }) => problem);
    this.requestUpdate();
    return readings;
  }

  async #answer(askId: string, answer: Answer): Promise<void> {
    if (this.#isAnswering) return;
    this.#isAnswering = true;
    const { session } = this.#chat;
    await this.#chat.request(new AnswerEvent(askId, answer));
    if (session && !this.#chat.refusal) forgetEntries(session.id);
    this.#isAnswering = false;
  }
}
