/** English text of feedback, uploads, mentions and the assistant variant. */
export const productStrings = {
  // Feedback
  goodResponse: 'Good response',
  badResponse: 'Bad response',
  comment: 'Comment',
  addComment: 'Add a comment',
  commentHint: 'Tell us more (optional)',
  sendFeedback: 'Submit',
  feedbackThanks: 'Thanks for your feedback.',

  // Uploads
  attachUploads: 'Attach files (up to {count})',
  dropUploads: 'Drop up to {count} files',
  uploading: 'Uploading {name}',
  cancelUpload: 'Cancel uploading {name}',
  retryUpload: 'Retry uploading {name}',
  uploadFailed: '{name} was not uploaded: {reason}',
  sendsAfterUpload: 'Sends when the upload is done',

  // Mentions
  mentions: 'Mentions',
  mentionsFound: { one: '{count} match', other: '{count} matches' },
  noMentions: 'No matches',
  mentionsFailed: 'The search failed: {reason}',

  // The assistant variant
  assistantRole: 'AI assistant',
  welcomeTitle: 'How can we help?',
  welcomeHint: 'Ask a question to get started.',
  plainFailed: 'Sorry, something went wrong.',
  plainUnreachable: 'The chat is not available right now.',
  plainStopped: 'Stopped',
  plainCutShort: 'The reply was too long, and was cut short.',
  plainRefused: 'Sorry, that is not something I can help with.',
  plainToolFailed: 'Did not work',
  plainToolDenied: 'Not allowed',
  yes: 'Yes',
  no: 'No',
};
