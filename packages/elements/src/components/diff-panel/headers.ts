// The bars above files and hunks, and the choice of them that their checkboxes make.
import { html, nothing, type TemplateResult } from 'lit';
import { live } from 'lit/directives/live.js';
import { isLeftOut, type FilePatch, type PatchPart } from '#patch';
import type { StringsController } from '../../i18n/strings-controller.js';

/** What a checkbox shows, and whom it tells. */
export interface Choosing {
  readonly excluded: readonly PatchPart[];
  choose(part: PatchPart, included: boolean): void;
}

/** How a patch is to be drawn. */
export interface Look {
  readonly fold: number;
  readonly selectable: boolean;
  readonly excluded: readonly PatchPart[];
  readonly locale: string;
}

/** What the view of a patch tells the views of its files. */
export interface Settings extends Look, Choosing {
  readonly strings: StringsController;
  /** Asks for another pass of drawing. */
  redraw(): void;
}

/** Hunks can be chosen singly only in an edit: half of a new or deleted file makes no sense. */
export const hasChoiceOfHunks = ({ action, hunks }: FilePatch): boolean =>
  hunks.length > 1 && action !== 'create' && action !== 'delete';

const actionLabels = {
  edit: undefined,
  create: 'diffCreated',
  delete: 'diffDeleted',
  rename: 'diffRenamed',
  copy: 'diffCopied',
} as const;

export const tag = (text: string | false | undefined): unknown =>
  text ? html`<span class="tag" data-chrome>${text}</span>` : nothing;

export function actionTag({ action }: FilePatch, strings: StringsController): unknown {
  const label = actionLabels[action];
  return tag(label && strings.text(label));
}

export function counts(added: number, removed: number, strings: StringsController): unknown {
  if (added + removed === 0) return nothing;
  const label = strings.text('diffCounts', { added, removed });
  const count = (kind: string, sign: string, value: number): unknown =>
    value > 0 ? html`<span class=${kind}>${sign}${value}</span>` : nothing;
  return html`<span class="counts" role="img" aria-label=${label} dir="ltr" data-chrome
    >${count('plus', '+', added)}${count('minus', '−', removed)}</span
  >`;
}

export function fileHeader(file: FilePatch, index: number, settings: Settings): unknown {
  const { strings, selectable, excluded } = settings;
  const { path, from, action, mode } = file;
  if (!path) return nothing;
  const part = { file: index };
  const hasOwnMode = mode !== undefined && (action !== 'create' || mode !== '100644');
  const nameStart = path.lastIndexOf('/') + 1;
  const name = html`<span class="path" dir="ltr" translate="no"
    >${from === undefined ? '' : `${from} → `}${path.slice(0, nameStart)}<b
      >${path.slice(nameStart)}</b
    ></span
  >`;
  const title = selectable
    ? html`<label
        >${checkbox(part, strings.text('diffIncludeFile', { path }), settings)}${name}</label
      >`
    : name;
  return html`<div class="file-header" part="file-header">
    ${title} ${actionTag(file, strings)} ${tag(hasOwnMode && strings.text('diffMode', { mode }))}
    ${tag(file.unsupported && strings.text('diffNotText'))}
    ${tag(isLeftOut(excluded, part) && strings.text('diffLeftOut'))}
    ${counts(file.added, file.removed, strings)}
  </div>`;
}

export function hunkHeader(
  file: FilePatch,
  part: Required<PatchPart>,
  settings: Settings,
): unknown {
  const { strings, selectable, excluded } = settings;
  const { path, action, hunks } = file;
  const header = hunks[part.hunk]?.header;
  if (!header || action === 'create' || action === 'delete') return nothing;
  const text = html`<span class="range" dir="ltr" translate="no">${header}</span>`;
  const label = strings.text('diffIncludeHunk', { hunk: part.hunk + 1, path });
  const isOutAlone = isLeftOut(excluded, part) && !isLeftOut(excluded, { file: part.file });
  return html`<div class="hunk-header">
    ${selectable && hasChoiceOfHunks(file) ? html`<label>${checkbox(part, label, settings)}${text}</label>` : text}
    ${tag(isOutAlone && strings.text('diffLeftOut'))}
  </div>`;
}

export function checkbox(part: PatchPart, label: string, choosing: Choosing): TemplateResult {
  const { excluded } = choosing;
  const isOut = isLeftOut(excluded, part);
  const isMixed =
    !isOut && part.hunk === undefined && excluded.some(({ file }) => file === part.file);
  return html`<input
    type="checkbox"
    aria-label=${label}
    .checked=${live(!isOut && !isMixed)}
    .indeterminate=${live(isMixed)}
    @change=${() => choosing.choose(part, isOut || isMixed)}
  />`;
}
