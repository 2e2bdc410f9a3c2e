/** English text of `form-card`. */
export const formStrings = {
  formSubmit: 'Submit',
  formDecline: 'Decline',
  formAnswer: 'Answer',
  formRequired: 'This is required.',
  formMismatch: 'This is not in the expected format.',
  formTooShort: 'Use at least {count} characters.',
  formTooLong: 'Use at most {count} characters.',
  formTooFew: 'Choose at least {count}.',
  formTooMany: 'Choose at most {count}.',
};
