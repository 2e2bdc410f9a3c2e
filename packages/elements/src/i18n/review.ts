/** English text that says how much of a card is out of sight. */
export const decisionStrings = {
  moreLinesBelow: { one: '{count} more line', other: '{count} more lines' },
  moreFieldsBelow: { one: '{count} more field', other: '{count} more fields' },
};

/** English text of the card of `patch-review`, and of its full view. */
export const reviewStrings = {
  reviewPosition: '{position} of {count}',
  reviewNext: 'Next patch',
  reviewApply: 'Apply',
  reviewApplyChosen: 'Apply selected',
  reviewReject: 'Reject',
  reviewRequestChanges: 'Request changes',
  reviewAllowAll: 'Allow all',
  reviewAllowAllHint: 'Apply this and every later patch of this session without review',
  reviewAllowingAll: 'Patches are applied without review.',
  reviewRevoke: 'Revoke',
  reviewClose: 'Close',
  reviewFiles: 'Files',
  reviewMoreFiles: { one: '{count} more file', other: '{count} more files' },
  reviewChosen: '{chosen} of {count} hunks',
  reviewStep: 'Hunk {position} of {count}',
  reviewComment: 'Comment',
  reviewCommentOnLine: 'Comment on this line',
  reviewCommentHint: 'Tell the agent what to change',
  reviewCommentEdit: 'Edit comment',
  reviewCommentRemove: 'Remove comment',
  reviewCommentSent: 'Sent to the agent',
  reviewComments: { one: '{count} comment', other: '{count} comments' },
  reviewCommentsWait: {
    one: '{count} comment goes to the agent with your decision.',
    other: '{count} comments go to the agent with your decision.',
  },
  reviewKeyHunk: 'hunk',
  reviewKeyFile: 'file',
  reviewKeyLine: 'line',
  reviewKeyChoose: 'in or out',
  reviewKeyComment: 'comment',
};
