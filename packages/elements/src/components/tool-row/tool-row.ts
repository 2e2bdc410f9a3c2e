import { html, LitElement, nothing } from 'lit';
import { property, state } from 'lit/decorators.js';
import { guard } from 'lit/directives/guard.js';
import type { ToolState } from '#core';
import { PartList } from '../../parts/part-list.js';
import { partStyles } from '../../parts/parts.styles.js';
import type { Renderers } from '../../parts/renderers.js';
import { Disclosure } from '../../controls/disclosure.js';
import { disclosureStyles } from '../../controls/disclosure.styles.js';
import { icon, paths } from '../../controls/icons.js';
import { pinToEnd } from '../../controllers/pin-to-end.js';
import { formatDuration } from '../../i18n/formats.js';
import { chatStrings } from '../../i18n/chat.js';
import { productStrings } from '../../i18n/product.js';
import { StringsController, type StringKey } from '../../i18n/strings-controller.js';
import { baseStyles } from '../../theme/base.styles.js';
import { controlStyles } from '../../theme/controls.styles.js';
import type { ThinkingMode } from '../thinking-strip/thinking-strip.js';
import { renderAnsi, renderDiff, renderInput } from './call-details.js';
import { callDetailsStyles } from './call-details.styles.js';
import { CardController } from './card-controller.js';
import {
  argumentOf,
  envelopeOf,
  startOf,
  isUnderway,
  textOf,
  verbOf,
  type ToolCall,
} from './describe.js';
import { previewOf } from './sub-agent.js';
import { toolRowStyles } from './tool-row.styles.js';

const looks: Record<
  ToolState | 'waiting',
  { path: string; label: StringKey; isSpelledOut?: true }
> = {
  'input-streaming': { path: paths.dots, label: 'toolInputStreaming' },
  'awaiting-approval': { path: paths.shield, label: 'toolAwaitingApproval', isSpelledOut: true },
  waiting: { path: paths.pencil, label: 'waitingForYou', isSpelledOut: true },
  running: { path: paths.arc, label: 'toolRunning' },
  done: { path: paths.check, label: 'toolDone' },
  failed: { path: paths.alert, label: 'toolFailed', isSpelledOut: true },
  denied: { path: paths.banned, label: 'toolDenied', isSpelledOut: true },
  interrupted: { path: paths.halted, label: 'toolInterrupted', isSpelledOut: true },
};

const shortLines = 12;
const shortCharacters = 1500;
/** While output streams only its end is drawn, so that a frame's cost has a bound. */
const liveCharacters = 16_000;

/**
 * One tool call, as a line of text that opens to show its arguments and result. Live output, diffs
 * and a sub-agent's work show beneath it.
 *
 * @element tool-row
 * @fires {DisclosureEvent} lt-toggle - The reader opened or closed it. Does not bubble.
 * @fires {AnswerEvent} lt-answer - The call's renderer answers it. Cancelable.
 * @csspart tool-summary - The line.
 * @csspart tool-details - The box of arguments, output and result.
 * @csspart sub-agent - The output of the sub-agent that the call runs.
 */
export class ToolRow extends LitElement {
  static override styles = [
    baseStyles,
    controlStyles,
    disclosureStyles,
    partStyles,
    callDetailsStyles,
    toolRowStyles,
  ];

  /** The call. Only its `name` and `state` are required. */
  @property({ attribute: false }) tool: ToolCall | undefined;
  /** Opens everything, and shows the call as the model wrote it. */
  @property({ type: Boolean }) verbose = false;
  /** When a sub-agent's thinking is open. */
  @property() thinking: ThinkingMode = 'auto';
  /** The application's own views of tool calls and data, by name. */
  @property({ attribute: false }) renderers: Renderers | undefined;

  /**
   * The reader has scrolled away from the tail, so a sub-agent's steps must not fold.
   * @internal
   */
  @property({ attribute: false }) held = false;

  @state() private showsAll = false;

  readonly #strings = new StringsController(this, chatStrings, productStrings);
  readonly #disclosure = new Disclosure(this, () => this.verbose);
  readonly #subAgent = new PartList(this, this.#strings);
  readonly #card = new CardController(this);

  /** Whether the details are in view. Setting it counts as the reader's choice. */
  set open(open: boolean) {
    this.#disclosure.choose(open);
  }
  get open(): boolean {
    return this.#disclosure.isOpen;
  }

  protected override render(): unknown {
    const { open } = this;
    const tool = this.tool && this.#card.whole.of(this.tool);
    if (!tool) return nothing;
    const { isShown, replacesRow } = this.#card;
    const isReplaced = replacesRow && !this.verbose;
    return html`
      ${isReplaced ? nothing : this.#renderLine(tool)}
      <div class="beneath ${isReplaced ? 'alone' : ''}">
        ${(open && !isReplaced) || !isShown ? this.#renderBox(tool) : nothing}
        ${this.#card.render(tool, open)} ${isShown ? nothing : this.#renderDiffs(tool)}
        ${this.#renderSubAgent(tool)}
      </div>
      ${open || isReplaced || isUnderway(tool.state) ? nothing : this.#renderFindable(tool)}
    `;
  }

  #renderDiffs(tool: ToolCall): unknown {
    const patch = tool.diffs ? undefined : envelopeOf(tool);
    const diffs = patch === undefined ? tool.diffs : [{ patch }];
    return guard([patch ?? diffs], () => diffs?.map(renderDiff));
  }

  #renderLine(tool: ToolCall): unknown {
    const strings = this.#strings;
    const state = this.#card.waitsForUser ? 'waiting' : tool.state;
    const { path, label, isSpelledOut } = looks[state] ?? looks.running;
    const { startedAt, endedAt } = tool;
    const took = startedAt === undefined || endedAt === undefined ? 0 : endedAt - startedAt;
    return html`<button
      class="line"
      part="tool-summary"
      data-state=${state}
      aria-expanded=${this.open}
      aria-keyshortcuts="Control+O"
      @click=${this.#disclosure.toggle}
      @keydown=${this.#disclosure.onKey}
    >
      <span class="mark">${icon(path)}</span>
      <bdi class="verb ellipsis">${tool.title ?? verbOf(tool.name)}</bdi>
      ${tool.title ? nothing : html`<bdi class="argument ellipsis">${argumentOf(tool)}</bdi>`}
      <span class="chevron">${icon(paths.chevron)}</span>
      <span class="facts">
        <span class=${isSpelledOut ? 'state' : 'visually-hidden'}>
          ${strings.text(tool.outcomeUnknown ? 'toolOutcomeUnknown' : label)}
        </span>
        ${took > 0 && tool.state !== 'denied' ? formatDuration(strings, took) : nothing}
      </span>
    </button>`;
  }

  /** Open, it has everything. Closed, it has only what should not wait for a click. */
  #renderBox(tool: ToolCall): unknown {
    const { open } = this;
    const problem = tool.error ?? tool.approval?.reason;
    if (!open && !tool.liveOutput) {
      return problem
        ? html`<p class="problem ellipsis" dir="auto">${startOf(problem, 1, 300)}</p>`
        : nothing;
    }
    let isLong = false;
    const shorten = (text: string): string => {
      const whole = text.trimEnd();
      const start = startOf(whole, shortLines, shortCharacters);
      if (start.length === whole.length || this.verbose) return whole;
      isLong = true;
      return this.showsAll ? whole : `${start}…`;
    };
    const block = (text: string | undefined): unknown =>
      text ? html`<pre dir="ltr">${renderAnsi(shorten(text))}</pre>` : nothing;
    const input = tool.input == null ? block(tool.inputText) : renderInput(tool.input, shorten);
    const result = tool.output === tool.liveOutput ? '' : textOf(tool.output);
    const sections = [
      this.#section('toolCommand', open && this.verbose ? block(tool.raw) : nothing),
      this.#section('toolInput', open ? input : nothing),
      tool.liveOutput ? this.#renderOutput(tool.liveOutput, isUnderway(tool.state)) : nothing,
      this.#section('toolResult', open ? block(result) : nothing),
      this.#section('error', block(problem), 'red'),
    ];
    if (sections.every((section) => section === nothing)) return nothing;
    return html`<div class="box" part="tool-details">
      ${sections}
      ${
        isLong && open
          ? html`<button class="link-button" @click=${() => (this.showsAll = !this.showsAll)}>
              ${this.#strings.text(this.showsAll ? 'showLess' : 'showAll')}
            </button>`
          : nothing
      }
    </div>`;
  }

  #section(label: StringKey, content: unknown, tone = ''): unknown {
    if (content === nothing) return nothing;
    return html`<div class="section ${tone}">
      <div class="label" data-chrome>${this.#strings.text(label)}</div>
      ${content}
    </div>`;
  }

  #renderOutput(output: string, isLive: boolean): unknown {
    const isWhole = this.open && !isLive;
    const draw = (): unknown => renderAnsi((isWhole ? output : endOf(output)).trimEnd());
    return html`<div
      class="section output"
      tabindex="0"
      role="group"
      aria-label=${this.#strings.text('toolOutput')}
      ${pinToEnd(isLive)}
    >
      <pre dir="ltr">${guard([output, isWhole], draw)}</pre>
    </div>`;
  }

  #renderSubAgent({ parts = [], state }: ToolCall): unknown {
    const { open, verbose, renderers } = this;
    const shown = open ? { parts, isCut: false } : previewOf(parts);
    if (shown.parts.length === 0 && !shown.isCut) return nothing;
    const thinking = open || this.thinking === 'hidden' ? this.thinking : 'collapsed';
    const view = { verbose, thinking, renderers, isLive: isUnderway(state), isNested: true };
    return html`<div class="sub-agent" part="sub-agent">
      ${this.#subAgent.render(shown.parts, { ...view, isHeld: open && this.held })}
      ${
        shown.isCut
          ? html`<button class="link-button" @click=${this.#openFromPreview}>
              ${this.#strings.text('showAll')}
            </button>`
          : nothing
      }
    </div>`;
  }

  readonly #openFromPreview = (): void => {
    this.#disclosure.toggle();
    // The button that was pressed is about to go.
    this.renderRoot.querySelector('button')?.focus({ preventScroll: true });
  };

  /** Lets the browser's search reach the result of a closed row, and open it. */
  #renderFindable({ output, parts = [] }: ToolCall): unknown {
    const reveal = (): void => {
      this.showsAll = true;
      this.#disclosure.toggle();
    };
    const said = parts.map((part) => (part.type === 'text' ? part.text : ''));
    const text = guard([output, parts.length], () => [textOf(output), ...said].join('\n'));
    return html`<div hidden="until-found" @beforematch=${reveal}>${text}</div>`;
  }
}

/** The last whole lines of a long output. */
function endOf(output: string): string {
  if (output.length <= liveCharacters) return output;
  const end = output.slice(-liveCharacters);
  const firstBreak = end.trimEnd().indexOf('\n');
  return `…\n${end.slice(firstBreak + 1)}`;
}
