/** English text of feedback, uploads, mentions and the assistant variant, which load with their elements. */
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
  uploading: 'Uploading {name}',
  retryUpload: 'Retry uploading {name}',

  // Mentions
  mentions: 'Mentions',
  mentionsFound: { one: '{count} match', other: '{count} matches' },
  noMentions: 'No matches',
  mentionsFailed: 'The search failed: {reason}',

  // The assistant variant
  assistantRole: 'AI assistant',
  welcomeTitle: 'How can we help?',
  welcomeHint: 'Ask a question to get started.',
  plainToolFailed: 'Did not work',
  plainToolDenied: 'Not allowed',
  yes: 'Yes',
  no: 'No',
};
