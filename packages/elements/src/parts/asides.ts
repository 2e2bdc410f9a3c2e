import { html, nothing, type TemplateResult } from 'lit';
import type { Attachment, NoticePart, PlanPart, SourcePart } from '#core';
import { icon, paths } from '../controls/icons.js';
import { offerLink } from '../events.js';
import type { StringsController } from '../i18n/strings-controller.js';
import { loadLate } from '../load-late.js';
import { webAddress } from '../web-address.js';

const planLooks = {
  pending: { path: paths.ring, label: 'planPending' },
  'in-progress': { path: paths.half, label: 'planInProgress' },
  done: { path: paths.check, label: 'toolDone' },
} as const;

export function renderPlan({ entries, text }: PlanPart, strings: StringsController): unknown {
  const done = entries.filter(({ status }) => status === 'done').length;
  const progress = strings.text('planProgress', { done, total: entries.length });
  return html`<div class="plan" part="plan" role="group" aria-label=${strings.text('plan')}>
    <div class="heading" data-chrome>
      ${strings.text('plan')} <span>${entries.length > 0 ? progress : nothing}</span>
    </div>
    ${text ? html`<stream-message .text=${text}></stream-message>` : nothing}
    <ol ?hidden=${entries.length === 0}>
      ${entries.map(({ status, text }) => {
        const { path, label } = planLooks[status] ?? planLooks.pending;
        return html`<li data-status=${status}>
          ${icon(path)}<span class="visually-hidden" data-chrome>${strings.text(label)}:</span>
          <bdi>${text}</bdi>
        </li>`;
      })}
    </ol>
  </div>`;
}

const topicPaths = new Map<string | undefined, string>([
  ['compaction', paths.compact],
  ['iteration-limit', paths.halted],
  ['retry', paths.retry],
  ['loop', paths.loop],
  ['advisor', paths.lamp],
]);
const levelPaths = { info: paths.info, warning: paths.warning, error: paths.alert };

export function renderNotice(
  { text, level = 'info', topic, detail }: Omit<NoticePart, 'id' | 'type'>,
  strings: StringsController,
  action: unknown = nothing,
): TemplateResult {
  return html`<div class="notice" part="notice" data-level=${level}>
    ${icon(topicPaths.get(topic) ?? levelPaths[level] ?? paths.info)}
    <div>
      ${
        level === 'info'
          ? nothing
          : html`<span class="visually-hidden" data-chrome>${strings.text(level)}:</span>`
      }
      <p dir="auto">${text}</p>
      ${detail ? html`<p class="detail" dir="auto">${detail}</p>` : nothing}
    </div>
    ${action}
  </div>`;
}

function link(address: URL | undefined, content: unknown, title?: string, label?: string): unknown {
  if (!address) return html`<span class="chip" title=${title ?? nothing}>${content}</span>`;
  return html`<a
    class="chip"
    href=${address.href}
    title=${title ?? nothing}
    aria-label=${label ?? nothing}
    target="_blank"
    rel="noopener noreferrer"
    @click=${offerLink}
    >${content}</a
  >`;
}

const titleOf = ({ title, url, excerpt }: SourcePart): string => title || url || excerpt || '';

export function renderCitations(
  numbers: readonly number[],
  sources: readonly SourcePart[],
  strings: StringsController,
): unknown {
  const marks = numbers.map((index) => {
    const source = sources[index - 1];
    const label = source && strings.text('citation', { index, title: titleOf(source) });
    return link(webAddress(source?.url), strings.number(index), label, label);
  });
  return html`<div class="citations" data-chrome>${marks}</div>`;
}

export function renderSources(sources: readonly SourcePart[], strings: StringsController): unknown {
  const items = sources.map((source, index) => {
    const address = webAddress(source.url);
    // The title is the model's word. The host name says where the link really goes.
    const content = html`<span class="number">${strings.number(index + 1)}</span>
      <bdi class="ellipsis">${titleOf(source)}</bdi>
      ${source.title && address ? html`<bdi class="site ellipsis">${address.hostname}</bdi>` : nothing}`;
    return html`<li>${link(address, content, source.excerpt)}</li>`;
  });
  return html`<ol class="sources" part="sources" aria-label=${strings.text('sources')}>
    ${items}
  </ol>`;
}

/**
 * An image at an address is only linked to, unless the user attached it: requesting what a model
 * wrote could leak data.
 */
export function renderFile(file: Attachment, strings: StringsController, isUsers = false): unknown {
  const { url, mediaType } = file;
  if (url.startsWith('stored:')) {
    return html`<lt-stored-file
      .file=${file}
      ${loadLate(() => import('../stored/define.js'))}
    ></lt-stored-file>`;
  }
  const isImage = /^image\//i.test(mediaType);
  const isEmbedded = /^(data|blob):/i.test(url);
  const address = isEmbedded ? undefined : webAddress(url);
  const name = file.name ?? strings.text(isImage ? 'image' : 'file');
  if (isImage && (isEmbedded || (isUsers && address))) {
    return html`<img class="picture" part="file" src=${url} alt=${name} />`;
  }
  const content = html`${icon(paths.file)}<bdi class="ellipsis">${name}</bdi>`;
  return html`<div class="file" part="file">
    ${
      isEmbedded
        ? html`<a class="chip" href=${url} download=${name}>${content}</a>`
        : link(address, content, address?.hostname)
    }
  </div>`;
}

export function renderSuggestions(
  prompts: readonly unknown[],
  strings: StringsController,
  onPick: (text: string) => void,
): unknown {
  const buttons = prompts
    .filter((text) => typeof text === 'string')
    .map(
      (text) =>
        html`<button part="suggestion" dir="auto" @click=${() => onPick(text)}>${text}</button>`,
    );
  if (buttons.length === 0) return nothing;
  return html`<div class="suggestions" role="group" aria-label=${strings.text('suggestions')}>
    ${buttons}
  </div>`;
}
