// An eighth of all the elements' code, which a chat needs only once it meets a diff.

let panel: Promise<unknown> | undefined;
let review: Promise<unknown> | undefined;

export function loadDiffPanel(): void {
  panel ??= import('../diff-panel/define.js').catch(console.error);
}

export function loadPatchReview(): void {
  review ??= import('../patch-review/define.js').catch(console.error);
}
