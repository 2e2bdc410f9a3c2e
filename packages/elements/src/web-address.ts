/** The address, if it is one that a link may go to. Any other could run a script. */
export function webAddress(url: string | undefined): URL | undefined {
  const address = url && URL.canParse(url, document.baseURI) && new URL(url, document.baseURI);
  return address && /^https?:$/.test(address.protocol) ? address : undefined;
}
