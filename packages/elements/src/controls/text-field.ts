import { css, html, nothing, type TemplateResult } from 'lit';
import { ref } from 'lit/directives/ref.js';
import type { Attachment } from '#core';
import type { StringKey, StringsController } from '../i18n/strings-controller.js';
import { token } from '../theme/tokens.js';
import { iconButton, textButton } from './buttons.js';
import { icon, paths } from './icons.js';
import { isComposing, isTouchOnly } from './keys.js';

/** Enter sends. Shift+Enter breaks the line, as does Enter on a touch keyboard, which has no Shift. */
export function isSendKey(event: KeyboardEvent): boolean {
  if (event.key !== 'Enter' || event.shiftKey || event.altKey || isComposing(event)) return false;
  return event.ctrlKey || event.metaKey || !isTouchOnly();
}

/** Makes a field as tall as its text, in a browser that cannot do so from CSS. */
export function fitToText(field: HTMLTextAreaElement): void {
  if (CSS.supports('field-sizing', 'content')) return;
  // Its frame keeps its height meanwhile, or a transcript above would grow and lose its place.
  const frame = field.parentElement;
  frame?.style.setProperty('min-block-size', `${frame.offsetHeight}px`);
  field.style.blockSize = 'auto';
  if (field.value) field.style.blockSize = `${field.scrollHeight}px`;
  frame?.style.removeProperty('min-block-size');
}

function startEditing(field: Element | undefined): void {
  if (!(field instanceof HTMLTextAreaElement) || field.isConnected) return;
  queueMicrotask(() => {
    fitToText(field);
    field.focus();
    field.setSelectionRange(field.value.length, field.value.length);
  });
}

export interface Edit {
  readonly text: string;
  readonly label: StringKey;
  readonly confirm: StringKey;
  readonly placeholder?: StringKey;
  readonly maxLength?: number;
  /** The files that go with the text. Each can be removed. */
  readonly files?: readonly Attachment[];
  /** Gets the new text and the files that were kept, or no text if the edit was cancelled. */
  finish(text: string | undefined, files?: readonly Attachment[]): void;
}

/** Like the text, what was removed is held by the editor's DOM until the edit is confirmed. */
function renderFiles({ files = [] }: Edit, strings: StringsController): unknown {
  const chips = files.map(({ name = strings.text('file') }) => {
    const remove = ({ currentTarget }: Event): void => {
      const chip = (currentTarget as Element).closest('li') as HTMLElement;
      chip.closest('.editor')?.querySelector('textarea')?.focus();
      chip.hidden = true;
    };
    return html`<li>
      ${icon(paths.file)}<bdi class="ellipsis">${name}</bdi>
      ${iconButton(paths.cross, strings.text('removeFile', { name }), remove)}
    </li>`;
  });
  return html`<ul class="attachments" aria-label=${strings.text('attachments')}>
    ${chips}
  </ul>`;
}

/** A field that takes the place of some text until Enter confirms it or Escape cancels. */
export function renderEditor(edit: Edit, strings: StringsController): TemplateResult {
  const confirm = ({ currentTarget }: Event): void => {
    const editor = (currentTarget as Element).closest('.editor') as Element;
    const { value } = editor.querySelector('textarea') as HTMLTextAreaElement;
    const chips = editor.querySelectorAll('li');
    const kept = edit.files?.filter((_, index) => !chips[index]?.hidden);
    if (value.trim() || kept?.length) edit.finish(value, kept);
  };
  const onKey = (event: KeyboardEvent): void => {
    const isCancel = event.key === 'Escape' && !isComposing(event);
    if (!isCancel && !(event.target instanceof HTMLTextAreaElement && isSendKey(event))) return;
    event.preventDefault();
    if (isCancel) edit.finish(undefined);
    else confirm(event);
  };
  return html`<div class="editor field" @keydown=${onKey}>
    ${edit.files?.length ? renderFiles(edit, strings) : nothing}
    <textarea
      rows="1"
      dir="auto"
      aria-label=${strings.text(edit.label)}
      placeholder=${edit.placeholder ? strings.text(edit.placeholder) : nothing}
      maxlength=${edit.maxLength ?? nothing}
      .value=${edit.text}
      @input=${({ target }: Event) => fitToText(target as HTMLTextAreaElement)}
      ${ref(startEditing)}
    ></textarea>
    <div>
      ${textButton(strings.text('cancel'), () => edit.finish(undefined))}
      ${textButton(strings.text(edit.confirm), confirm, true)}
    </div>
  </div>`;
}

export const textFieldStyles = css`
  textarea {
    max-block-size: min(40vh, 16rem);
    field-sizing: content;
    scrollbar-width: thin;
  }

  .attachments {
    display: flex;
    flex-wrap: wrap;
    gap: 6px;
    max-block-size: 20vh;
    margin: 0;
    padding: 8px 8px 0;
    overflow-y: auto;
    font-size: ${token.fontSizeSmall};
    list-style: none;
  }

  .attachments li {
    display: flex;
    align-items: center;
    gap: 6px;
    max-inline-size: min(100%, 16rem);
    padding-inline-start: 6px;
    border: 1px solid ${token.border};
    border-radius: ${token.radiusSmall};
    white-space: nowrap;
  }

  .attachments li > .icon {
    color: ${token.textFaint};
  }

  .attachments .icon-button {
    margin-inline-start: -4px;
  }

  .editor > .attachments {
    padding: 0 0 6px;
  }

  .editor {
    inline-size: 100%;
    padding: 10px 8px 8px;
    color: ${token.text};
  }

  .editor textarea {
    padding-inline: 4px;
  }

  .editor > div {
    display: flex;
    justify-content: end;
    gap: 8px;
    margin-block-start: 8px;
  }
`;
