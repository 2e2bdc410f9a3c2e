// What both the card and the full view draw: a patch's heading, its files, and the decisions with their keys.
import { html, nothing, type TemplateResult } from 'lit';
import type { Patch } from '#core';
import { isLeftOut, type FilePatch, type PatchPart } from '#patch';
import { iconButton } from '../../controls/buttons.js';
import { icon, paths } from '../../controls/icons.js';
import type { StringsController } from '../../i18n/strings-controller.js';
import { actionTag, checkbox, counts } from '../diff-panel/headers.js';
import type { Decision, Reviewer } from './reviewer.js';

export const commentIcon = 'M2.75 3.25h10.5v7.5H7.5l-2.75 2.5v-2.5h-2z';

/** A patch, as one of the two views has it in hand. */
export interface Subject {
  readonly patch: Patch;
  readonly reviewer: Reviewer;
  readonly strings: StringsController;
}

const keys: Record<Decision, string> = { apply: 'a', reject: 'r', 'allow-all': 'A' };

/** The letter that a key stands for, in upper case only with Shift. Another key gives its name. */
export function letterOf(event: KeyboardEvent): string | undefined {
  const { key, code, shiftKey, ctrlKey, metaKey, altKey } = event;
  if (ctrlKey || metaKey || altKey) return undefined;
  if (key.length > 1) return key;
  // A layout without Latin letters goes by the key's position.
  const letter = /^[^ -~]$/.test(key) ? code.replace('Key', '').toLowerCase() : key;
  // Caps Lock must not turn Apply into Allow all.
  const unlocked = event.getModifierState('CapsLock') ? letter.toLowerCase() : letter;
  return shiftKey ? unlocked.toUpperCase() : unlocked;
}

/** Takes the decision that a key stands for. A held key counts once, or it would run through the queue. */
export function decideByKey(event: KeyboardEvent, { patch, reviewer }: Subject): void {
  const letter = letterOf(event);
  const decision = (Object.keys(keys) as Decision[]).find((each) => keys[each] === letter);
  if (!decision || event.repeat) return;
  event.preventDefault();
  void reviewer.decide(patch, decision);
}

/** Who made the patch, and how large it is. */
export function renderFacts({ patch, reviewer, strings }: Subject): TemplateResult {
  const files = reviewer.filesOf(patch);
  const total = (side: 'added' | 'removed'): number =>
    files.reduce((sum, file) => sum + file[side], 0);
  return html`<span class="facts">
    ${patch.agent ? html`<bdi class="agent ellipsis" title=${patch.agent}>${patch.agent}</bdi>` : nothing}
    <span class="size">
      <bdi>${strings.text('diffFiles', { count: files.length })}</bdi>
      ${counts(total('added'), total('removed'), strings)}
    </span>
  </span>`;
}

/** The patch's place among those that wait, and the way to the next. */
export function renderPosition(
  { patch, reviewer, strings }: Subject,
  turnTo: (next: Patch) => unknown,
): unknown {
  const { waiting } = reviewer.queue;
  const position = waiting.indexOf(patch) + 1;
  if (waiting.length < 2) return nothing;
  const next = (): void => void turnTo(waiting[position % waiting.length] ?? patch);
  return html`<span class="position mirrored">
    <bdi>${strings.text('reviewPosition', { position, count: waiting.length })}</bdi>
    ${iconButton(paths.chevron, strings.text('reviewNext'), next)}
  </span>`;
}

/** A file's checkbox, and its name as a button that calls `show`. */
export function renderFile(
  { patch, reviewer, strings }: Subject,
  file: FilePatch,
  index: number,
  show: (file: number) => void,
  isCurrent = false,
): unknown {
  const { path, hunks } = file;
  // Prose around a diff can read as a file without a name. It is never written.
  if (!path) return nothing;
  const excluded = reviewer.leftOutOf(patch);
  const choose = (part: PatchPart, included: boolean): void =>
    void reviewer.choose(patch, part, included);
  const isOut = isLeftOut(excluded, { file: index });
  const chosen = hunks.length - excluded.filter((part) => part.file === index).length;
  const comments = patch.comments?.filter((comment) => comment.file === index).length;
  const nameStart = path.lastIndexOf('/') + 1;
  return html`<li class="file-row ${isOut ? 'out' : ''}">
    <label
      >${checkbox({ file: index }, strings.text('diffIncludeFile', { path }), { excluded, choose })}</label
    >
    <button title=${path} aria-current=${isCurrent} @click=${() => show(index)}>
      <span class="file-name" dir="ltr" translate="no">
        <b class="ellipsis">${path.slice(nameStart)}</b>
        <span class="folder ellipsis">${path.slice(0, Math.max(nameStart - 1, 0))}</span>
      </span>
      ${actionTag(file, strings)}
      ${
        isOut || chosen === hunks.length
          ? nothing
          : html`<span
              class="aside"
              role="img"
              aria-label=${strings.text('reviewChosen', { chosen, count: hunks.length })}
              >${strings.number(chosen)}/${strings.number(hunks.length)}</span
            >`
      }
      ${
        comments
          ? html`<span
              class="aside"
              role="img"
              aria-label=${strings.text('reviewComments', { count: comments })}
              >${icon(commentIcon)}${strings.number(comments)}</span
            >`
          : nothing
      }
      ${counts(file.added, file.removed, strings)}
    </button>
  </li>`;
}

const unsentOf = ({ comments = [] }: Patch): number => comments.filter(({ sent }) => !sent).length;

/** Why the last try failed, or else that comments wait to be sent. */
export function renderRemark({ patch, reviewer, strings }: Subject): unknown {
  const problem = reviewer.problemOf(patch);
  if (problem) return html`<p class="remark refusal" role="alert" dir="auto">${problem}</p>`;
  const count = unsentOf(patch);
  return count > 0
    ? html`<p class="remark">${strings.text('reviewCommentsWait', { count })}</p>`
    : nothing;
}

export function renderDecision({ patch, reviewer, strings }: Subject, decision: Decision): unknown {
  if (decision === 'allow-all' && reviewer.queue.allowsAll) return nothing;
  const labels = {
    apply: reviewer.leftOutOf(patch).length > 0 ? 'reviewApplyChosen' : 'reviewApply',
    reject: unsentOf(patch) > 0 ? 'reviewRequestChanges' : 'reviewReject',
    'allow-all': 'reviewAllowAll',
  } as const;
  const key = keys[decision];
  // The second half of a double click would land on the next patch, which nobody has read.
  const onClick = ({ detail }: MouseEvent): unknown =>
    detail < 2 && reviewer.decide(patch, decision);
  return html`<button
    class="button ${decision} ${decision === 'apply' ? 'primary' : ''}"
    title=${decision === 'allow-all' ? strings.text('reviewAllowAllHint') : nothing}
    aria-keyshortcuts=${key.replace(/[A-Z]/, 'Shift+$&')}
    aria-disabled=${!reviewer.can(patch, decision)}
    @click=${onClick}
  >
    ${strings.text(labels[decision])}<kbd aria-hidden="true">${key}</kbd>
  </button>`;
}
