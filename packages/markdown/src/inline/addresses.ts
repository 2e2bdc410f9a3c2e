const BASE = 'https://relative.invalid';

/** The scheme that a browser would see, with its colon. A relative address counts as `https:`. */
const schemeOf = (address: string): string =>
  URL.canParse(address, BASE) ? new URL(address, BASE).protocol : '';

export const isSafeLink = (address: string): boolean =>
  /^https?:\/\//.test(address) || /^(?:https?|mailto|tel):$/.test(schemeOf(address));

export const isSafeImage = (address: string): boolean =>
  /^data:image\/(?:png|jpeg|gif|webp|avif)[;,]/i.test(address) ||
  (address !== '' && /^https?:$/.test(schemeOf(address)));
