import { html, nothing, type ReactiveElement } from 'lit';
import { repeat } from 'lit/directives/repeat.js';
import {
  countSteps,
  omittedFrom,
  outlastsStep,
  startOfSteps,
  type CustomPart,
  type Part,
  type TextPart,
  type ToolPart,
} from '#core';
import { SendEvent, type DisclosureEvent } from '../events.js';
import { icon, paths } from '../controls/icons.js';
import { loadLate } from '../load-late.js';
import { streamText } from './stream-text.js';
import type { StringsController } from '../i18n/strings-controller.js';
import type { ThinkingMode } from '../components/thinking-strip/thinking-strip.js';
import { isUnderway, kindOf, startOf, textOf } from '../components/tool-row/describe.js';
import {
  renderCitations,
  renderFile,
  renderNotice,
  renderPlan,
  renderSources,
  renderSuggestions,
} from './asides.js';
import { mountRenderer, rendererFor, type Renderers } from './renderers.js';
import {
  citationsIn,
  inBatches,
  layOut,
  type Layout,
  type Prose,
  type Row,
  type ToolGroup,
} from './rows.js';

const textPartNames = `link,citation,citation-preview,inline-code,table,image,code-block,code-header,code,diff-panel,file-header,patch-actions`;

/** Every CSS part that a list of parts can hold, for `exportparts`. */
export const partNames =
  'text,thinking,thinking-summary,thinking-body,tool,tool-summary,tool-details,tool-group,' +
  `earlier-steps,sub-agent,plan,notice,sources,file,suggestion,${textPartNames}`;

/** How many of its latest steps a long reply draws at the least, and how many more at each press. */
export const stepsPerPage = 60;

/** How parts are to be shown. */
export interface PartView {
  readonly verbose: boolean;
  readonly thinking: ThinkingMode;
  readonly renderers: Renderers | undefined;
  /** Their run is still going. Otherwise nothing in them may look as if it were. */
  readonly isLive: boolean;
  /** They are a sub-agent's. */
  readonly isNested?: boolean;
  /** The reader has scrolled away from the tail, so nothing may fold by itself. */
  readonly isHeld?: boolean;
  /** They are for a customer, who is shown nothing of how the agent works. */
  readonly isPlain?: boolean;
  /** No step is folded away, however many there are. */
  readonly isWhole?: boolean;
  send?(prompt: SendEvent): void;
}

const isSuggestions = (part: CustomPart): part is CustomPart & { data: unknown[] } =>
  part.name === 'suggestions' && Array.isArray(part.data);

const plainTypes = /^(text|thinking|tool|plan|source|file|custom|step)$/;

function isShown(part: Part, view: PartView): boolean {
  // A notice with a topic, a detail or a level tells of the machinery.
  const isRemark =
    part.type === 'notice' && !part.topic && !part.detail && (part.level ?? 'info') === 'info';
  if (view.isPlain && !isRemark && !plainTypes.test(part.type)) return false;
  if (part.type === 'thinking') return view.thinking !== 'hidden';
  if (part.type !== 'custom' || rendererFor(view.renderers?.data, part)) return true;
  return isSuggestions(part) ? !!view.send : view.verbose && part.data !== undefined;
}

/** Draws the parts of a reply or of a sub-agent in order, and remembers what the reader opened. */
export class PartList {
  readonly #host: ReactiveElement;
  readonly #strings: StringsController;
  readonly #openGroups = new Map<string, boolean>();
  /** Parts that must not fold, because the reader is or may be looking at them. */
  readonly #kept = new Set<string>();
  readonly #underway = new Set<string>();
  #drawn = new Set<string>();
  /** How many earlier steps the reader has asked for. */
  #opened = 0;

  constructor(host: ReactiveElement, strings: StringsController) {
    this.#host = host;
    this.#strings = strings;
  }

  render(all: readonly Part[], view: PartView): unknown {
    const [earlier, parts] = view.isWhole ? [[], all] : this.#fold(all, view);
    this.#keepWhatEndsUnderTheReader(parts, view);
    const shown = parts.filter((part) => isShown(part, view));
    const mayFold = (call: ToolPart): boolean =>
      !view.verbose &&
      !view.isPlain &&
      !this.#kept.has(call.id) &&
      !rendererFor(view.renderers?.tools, call);
    const layout = layOut(shown, mayFold);
    const renderRows = ([, rows]: [number, Row[]]): unknown =>
      repeat(
        rows,
        (row) => `${row.type} ${row.id}`,
        (row) => this.#renderRow(row, layout, view),
      );
    const rows = repeat(inBatches(layout.rows), ([number]) => number, renderRows);
    return html`<div class="parts">${this.#renderEarlier(earlier, view)}${rows}</div>`;
  }

  /** Opens or closes all thinking and tool calls: open, unless they all are already. */
  toggleAll(): void {
    const details = [
      ...this.#host.renderRoot.querySelectorAll<HTMLElement & { open: boolean }>(
        'thinking-strip, tool-row:defined',
      ),
    ];
    const open = details.some((detail) => !detail.open);
    for (const detail of details) detail.open = open;
    for (const id of this.#openGroups.keys()) this.#openGroups.set(id, open);
    this.#host.requestUpdate();
  }

  /** Divides the parts into those of the earlier steps, which are not drawn, and the rest. */
  #fold(all: readonly Part[], { isHeld }: PartView): [readonly Part[], readonly Part[]] {
    // Steps fold half a page at a time, so that the list is still for most of a run.
    const count = stepsPerPage + (countSteps(all).steps % (stepsPerPage / 2)) + this.#opened;
    const start = Math.max(startOfSteps(all, count), omittedFrom(all) ? 1 : 0);
    const drawn = this.#drawn;
    let [earlier, parts]: [Part[], Part[]] = [[], []];
    all.forEach((part, index) => {
      const stays = index >= start || outlastsStep(part) || (isHeld && drawn.has(part.id));
      (stays ? parts : earlier).push(part);
    });
    if (!omittedFrom(all) && !earlier.some(({ type }) => type === 'tool'))
      [earlier, parts] = [[], [...all]];
    // What the reader has asked to see must not vanish into a group.
    for (const part of this.#opened ? parts : []) {
      if (drawn.has(part.id) && !outlastsStep(part)) break;
      this.#kept.add(part.id);
    }
    this.#drawn = new Set(parts.map(({ id }) => id));
    return [earlier, parts];
  }

  #renderEarlier(parts: readonly Part[], view: PartView): unknown {
    if (parts.length === 0) return nothing;
    return html`<lt-earlier-steps
      class="row"
      .parts=${parts}
      .view=${view}
      .showMore=${this.#showMore}
      ${loadLate(() => import('./earlier-steps.define.js'))}
    ></lt-earlier-steps>`;
  }

  readonly #showMore = (): void => {
    this.#opened += stepsPerPage;
    this.#host.requestUpdate();
  };

  #keepWhatEndsUnderTheReader(parts: readonly Part[], { isLive, isHeld }: PartView): void {
    for (const part of parts) {
      const isOpen =
        part.type === 'tool' ? isUnderway(part.state) : part.type === 'thinking' && part.streaming;
      if (isLive && isOpen) this.#underway.add(part.id);
      else if (this.#underway.delete(part.id) && isHeld) this.#kept.add(part.id);
    }
  }

  #renderRow(row: Row, layout: Layout, view: PartView): unknown {
    const strings = this.#strings;
    switch (row.type) {
      case 'prose':
        return this.#renderProse(row, layout, view);
      case 'thinking':
        return this.#renderThinking(row, view);
      case 'tool':
        return this.#renderTool(row, layout.groupOf.get(row), view);
      case 'group':
        return this.#renderGroup(row);

      case 'sources':
        return renderSources(layout.sources, strings);
      case 'plan':
        return renderPlan(row, strings);
      case 'notice':
        return renderNotice(row, strings);
      case 'file':
        return renderFile(row, strings);
      case 'custom':
        return this.#renderData(row, view);
      default:
        return this.#renderUnknown(row);
    }
  }

  /** A kind of part that only a newer host knows: its name, and its text or else its fields. */
  #renderUnknown({ type, id, native, ...fields }: Part): unknown {
    const detail = textOf('text' in fields ? fields.text : fields);
    return renderNotice({ text: type, detail: startOf(detail, 20, 2000) }, this.#strings);
  }

  #renderProse(prose: Prose, layout: Layout, view: PartView): unknown {
    const { pieces, cited } = prose;
    return html`<stream-message
        part="text"
        exportparts=${textPartNames}
        .foldCode=${view.verbose ? 0 : view.isNested ? 2 : 8}
        .streaming=${view.isLive && pieces.some(({ streaming }) => streaming)}
        .citations=${citationsIn(prose, layout)}
        ${streamText(pieces)}
      ></stream-message>
      ${cited.size > 0 ? renderCitations([...cited], layout.sources, this.#strings) : nothing}`;
  }

  #renderThinking(part: TextPart, view: PartView): unknown {
    const { startedAt, endedAt } = part;
    return html`<thinking-strip
      class="row"
      part="thinking"
      exportparts="thinking-summary,thinking-body"
      .mode=${view.verbose ? 'open' : view.thinking}
      .duration=${startedAt === undefined || endedAt === undefined ? undefined : endedAt - startedAt}
      .streaming=${view.isLive && !!part.streaming}
      .held=${this.#kept.has(part.id)}
      ${streamText([part])}
    ></thinking-strip>`;
  }

  #renderTool(call: ToolPart, group: ToolGroup | undefined, view: PartView): unknown {
    const isCutShort = !view.isLive && isUnderway(call.state);
    const tool: ToolPart = isCutShort ? { ...call, state: 'interrupted' } : call;
    if (view.isPlain) {
      return html`<div class="row" part="tool">
        <lt-tool-progress .tool=${tool} .renderers=${view.renderers}></lt-tool-progress>
      </div>`;
    }
    // A row that the reader opens on its own is not folded away when it ends.
    const onToggle = ({ open }: DisclosureEvent): void => {
      if (open && !group) this.#kept.add(call.id);
    };
    return html`<tool-row
      class="row ${group ? 'grouped' : ''}"
      part="tool"
      exportparts=${partNames}
      hidden=${group && !this.#openGroups.get(group.id) ? 'until-found' : nothing}
      .tool=${tool}
      .held=${!!view.isHeld && isUnderway(tool.state)}
      .verbose=${view.verbose}
      .thinking=${view.thinking}
      .renderers=${view.renderers}
      @lt-toggle=${onToggle}
      @beforematch=${() => group && this.#setGroup(group, true)}
      ${loadLate(() => import('../components/tool-row/define.js'))}
    ></tool-row>`;
  }

  #renderGroup(group: ToolGroup): unknown {
    const strings = this.#strings;
    const isOpen = this.#openGroups.get(group.id) ?? false;
    // A group is named for its first call, and any of them may come to be the first.
    for (const { id } of group.calls) this.#openGroups.set(id, isOpen);
    const reads = group.calls.filter((call) => kindOf(call) === 'read').length;
    const searches = group.calls.length - reads;
    const counts = [
      reads > 0 && strings.text('reads', { count: reads }),
      searches > 0 && strings.text('searches', { count: searches }),
    ];
    return html`<button
      class="row line group"
      part="tool-group"
      aria-expanded=${isOpen}
      @click=${() => this.#setGroup(group, !isOpen)}
    >
      ${icon(paths.search)}<span class="name">${strings.text('explored')}</span>
      <span class="ellipsis">${counts.filter(Boolean).join(' · ')}</span>
      <span class="chevron">${icon(paths.chevron)}</span>
    </button>`;
  }

  #setGroup({ id }: ToolGroup, isOpen: boolean): void {
    this.#openGroups.set(id, isOpen);
    this.#host.requestUpdate();
  }

  #renderData(part: CustomPart, view: PartView): unknown {
    const renderer = rendererFor(view.renderers?.data, part);
    if (renderer) return html`<slot class="data" ${mountRenderer(renderer, part)}></slot>`;
    if (isSuggestions(part)) {
      return renderSuggestions(part.data, this.#strings, (text) =>
        view.send?.(new SendEvent(text)),
      );
    }

    return renderNotice({ text: part.name, detail: textOf(part.data) }, this.#strings);
  }
}
