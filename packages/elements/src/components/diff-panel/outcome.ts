import { html, nothing, type TemplateResult } from 'lit';
import type { Patch } from '#core';
import { checkPath, icon } from '../../controls/icons.js';
import type { StringsController } from '../../i18n/strings-controller.js';

const statusLabels = {
  pending: 'patchPending',
  applied: 'patchApplied',
  'partly-applied': 'patchPartlyApplied',
  rejected: 'patchRejected',
  failed: 'patchFailed',
  undone: 'patchUndone',
} as const;

export const isApplied = ({ status }: Patch): boolean =>
  status === 'applied' || status === 'partly-applied';

export function statusOf(patch: Patch, strings: StringsController): TemplateResult {
  const { status } = patch;
  const label = Object.hasOwn(statusLabels, status) ? strings.text(statusLabels[status]) : status;
  return html`<span class="state ${patch.status}"
    >${isApplied(patch) ? icon(checkPath) : nothing}${label}</span
  >`;
}

/** What the reader should know beyond the status: a reason, and hunks that landed elsewhere. */
export function remarksOn(
  patch: Patch | undefined,
  refusal: string | undefined,
  strings: StringsController,
): TemplateResult[] {
  const reason = refusal ?? patch?.reason;
  const isFault = refusal !== undefined || patch?.status !== 'rejected';
  const moves = patch && isApplied(patch) ? (patch.moved ?? []) : [];
  return [
    ...(reason ? [html`<p class=${isFault ? 'refusal' : ''} dir="auto">${reason}</p>`] : []),
    ...moves.map((move) => html`<p>${strings.text('patchMoved', move)}</p>`),
  ];
}
