// The strings that a value of the type `Strings` must have. Never add to this list: every other
// string is optional, so that an application's complete translation still compiles when one is added.

// prettier-ignore
export type RequiredKey =
  | 'conversation' | 'user' | 'assistant' | 'system' | 'emptyTitle' | 'emptyHint' | 'suggestions'
  | 'loading' | 'loadOlder' | 'linesAbove' | 'jumpToLatest' | 'pause' | 'paused' | 'resume'
  | 'replyStarted' | 'replyDone' | 'replyInterrupted' | 'replyFailed' | 'approvalAsked' | 'copy'
  | 'copied' | 'copyFailed' | 'regenerate' | 'edit' | 'cancel' | 'save' | 'retry'
  | 'previousVersion' | 'nextVersion' | 'version' | 'interrupted' | 'runFailed' | 'lengthReached'
  | 'refused' | 'plan' | 'planProgress' | 'planPending' | 'planInProgress' | 'sources'
  | 'citation' | 'file' | 'image' | 'warning' | 'error' | 'thinking' | 'thought' | 'thoughtFor'
  | 'toolInputStreaming' | 'toolAwaitingApproval' | 'toolRunning' | 'toolDone' | 'toolFailed'
  | 'toolDenied' | 'toolInterrupted' | 'toolOutcomeUnknown' | 'toolCommand' | 'toolInput'
  | 'toolOutput' | 'toolResult' | 'showAll' | 'showLess' | 'explored' | 'reads' | 'searches'
  | 'toolCalls' | 'toolCallsActive' | 'waitingForTool' | 'toolCallsFailed' | 'approval'
  | 'allowTool' | 'moreWaiting' | 'allowOnce' | 'allowAlways' | 'rejectOnce' | 'rejectAlways'
  | 'waiting' | 'waitingForApproval' | 'tokensIn' | 'tokensOut' | 'tokens' | 'contextUsed'
  | 'connecting' | 'offline' | 'closed' | 'stop' | 'message' | 'placeholder' | 'placeholderQueue'
  | 'send' | 'commands' | 'queued' | 'queuePaused' | 'editQueued' | 'removeQueued' | 'notSent'
  | 'discard' | 'attach' | 'attachments' | 'removeFile' | 'dropFiles' | 'tooManyFiles'
  | 'filesTooLarge' | 'fileTypeRefused' | 'fileUnreadable' | 'promptTooLong' | 'copyCode'
  | 'codeCopied' | 'codeCopyFailed' | 'moreLines' | 'fewerLines' | 'loadImage' | 'taskDone'
  | 'taskNotDone' | 'footnote' | 'footnoteBack' | 'patchNumber' | 'patchUnnumbered'
  | 'patchStreaming' | 'patchIncomplete' | 'patchPending' | 'patchApplied' | 'patchPartlyApplied'
  | 'patchRejected' | 'patchFailed' | 'patchUndone' | 'patchMoved' | 'patchReview' | 'patchUndo'
  | 'patchCopy' | 'patchCopied' | 'patchCopyFailed' | 'diffUnified' | 'diffFiles' | 'diffCounts'
  | 'diffCreated' | 'diffDeleted' | 'diffRenamed' | 'diffCopied' | 'diffNotText' | 'diffMode'
  | 'diffLeftOut' | 'diffNoChanges' | 'diffMoreLines' | 'diffFewerLines' | 'diffIncludeFile'
  | 'diffIncludeHunk' | 'reviewTitle' | 'reviewPosition' | 'reviewNext' | 'reviewApply'
  | 'reviewApplyChosen' | 'reviewReject' | 'reviewAllowAll' | 'reviewAllowAllHint'
  | 'reviewAllowingAll' | 'reviewRevoke';
