import ipaddr from 'ipaddr.js';

/** Of all IPv6, only this is assigned for use on the internet. */
const globalUnicast = ipaddr.parseCIDR('2000::/3');

/** Whether an IP address is an ordinary one on the internet: not private, local or reserved. */
export function isPublicAddress(text: string): boolean {
  if (!ipaddr.isValid(text)) return false;
  const address = ipaddr.process(text);
  return (
    address.range() === 'unicast' && (address.kind() === 'ipv4' || address.match(globalUnicast))
  );
}
