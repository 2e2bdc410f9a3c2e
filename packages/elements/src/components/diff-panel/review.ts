// A diff as a patch under review: which of the session's patches it is, and how that stands.
import { html, nothing, type TemplateResult } from 'lit';
import type { Message, Patch, ToolPart } from '#core';
import type { SessionController } from '../../controllers/session-controller.js';
import { icon, paths } from '../../controls/icons.js';
import type { StringsController } from '../../i18n/strings-controller.js';

/** The session's patch that a panel shows: the one with its text, from the message or call around it. */
export function findReview(
  panel: Element,
  text: string,
  patches: readonly Patch[],
): Patch | undefined {
  if (patches.length === 0) return undefined;
  const messageId = around<{ message?: Message }>(panel, 'CHAT-MESSAGE')?.message?.id;
  if (messageId === undefined) return undefined;
  const tool = around<{ tool?: ToolPart }>(panel, 'TOOL-ROW')?.tool;
  const own = patches.filter((patch) => patch.messageId === messageId);
  const exact = own.filter((patch) => patch.text === text);
  const alike =
    exact.length > 0 ? exact : own.filter((patch) => comparable(patch.text) === comparable(text));
  const isAsked = ({ id }: Patch): boolean => id === tool?.approval?.askId;
  // In a sub-agent, a call's id follows those of the calls around it.
  const isCalled = ({ callId }: Patch): boolean =>
    callId === tool?.callId || Boolean(tool?.callId?.endsWith(`/${callId}`));
  // A call's own copy of its patch differs from the session's where a key has been blanked out.
  return alike.find(isAsked) ?? alike.findLast(isCalled) ?? alike.at(-1) ?? own.find(isAsked);
}

/** A stored patch may differ from its panel in indentation and line ends, but not in its words. */
const comparable = (text: string): string => text.replace(/\s+/g, ' ').trim();

/** The nearest ancestor with this name, across shadow roots. */
function around<Shape>(start: Node, nodeName: string): Shape | null {
  let node: Node | null = start;
  while (node && node.nodeName !== nodeName) {
    node = node instanceof ShadowRoot ? node.host : node.parentNode;
  }
  return node as Shape | null;
}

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

/** The status that a decision is made on, for a host that judges by it which of two came first. */
export const seenIn = (chat: SessionController, { status }: Patch): { seen?: string } =>
  chat.state?.capabilities.patchMarks ? { seen: status } : {};

export function statusOf(patch: Patch, strings: StringsController): TemplateResult {
  const { status } = patch;
  const label = Object.hasOwn(statusLabels, status) ? strings.text(statusLabels[status]) : status;
  return html`<span class="state ${patch.status}"
    >${isApplied(patch) ? icon(paths.check) : nothing}${label}</span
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
