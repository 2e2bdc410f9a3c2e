/** English text of MCP Apps, which loads with their element. */
export const appStrings = {
  appOf: 'App from {name}',
  appLoading: 'Loading…',
  appFailed: 'The app did not open. {reason}',
  appAsksTool: 'Allow this app to run {name}?',
  appAsksLink: 'Allow this app to open a link?',
  appAsksMessage: 'Allow this app to send a message for you?',
  appAllowOpen: 'Allow while open',
};
