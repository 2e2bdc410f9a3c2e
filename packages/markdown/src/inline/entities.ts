const reference = /&(?:#(\d{1,7})|#[xX]([\da-fA-F]{1,6})|[A-Za-z][A-Za-z\d]{1,31});/g;
const essential: Record<string, string> = {
  '&amp;': '&',
  '&lt;': '<',
  '&gt;': '>',
  '&quot;': '"',
  '&semi;': ';',
};

/**
 * The subtitle parser knows every HTML entity. Unlike the HTML parser it is open to us under
 * Trusted Types, and unlike a table of 2,000 names it weighs nothing.
 */
function decodeNamed(entity: string): string {
  if (typeof VTTCue === 'undefined') return entity;
  const decoded = new VTTCue(0, 1, entity).getCueAsHTML().textContent ?? entity;
  // A semicolon that is left over shows that only a prefix of the name was known.
  return decoded.endsWith(';') ? entity : decoded;
}

export function decodeEntities(text: string): string {
  if (!text.includes('&')) return text;
  return text.replace(reference, (entity, decimal?: string, hex?: string) => {
    if (!decimal && !hex) return essential[entity] ?? decodeNamed(entity);
    const point = decimal ? Number(decimal) : parseInt(hex ?? '', 16);
    const isValid = point > 0 && point <= 0x10ffff && (point < 0xd800 || point > 0xdfff);
    return isValid ? String.fromCodePoint(point) : '\ufffd';
  });
}

export const unescape = (text: string): string =>
  decodeEntities(text.replace(/\\([!-/:-@[-`{-~])/g, '$1'));
