/** TeX as models write it, rewritten to what they meant. This loads with the typesetter. */

const textCommand = /(\\(?:text(?:bf|it|rm|sf|tt|normal)?|mbox)\s*\{)((?:\\.|[^\\{}])*)/g;

/** In `\text{batch_size}`, the signs that mean something in maths are plain characters. */
const signsInText = (tex: string): string =>
  tex.replace(
    textCommand,
    (_, command: string, text: string) =>
      command +
      text.replace(/\\.|\$[^$]*\$|[_#&%]/g, (sign) => (sign.length > 1 ? sign : `\\${sign}`)),
  );

/**
 * A `%` is a sign, where TeX would drop the rest of the line. It starts a comment only if it follows
 * no number, and nothing but words follow it on a line that is not the formula's only one.
 */
const percentSigns = (tex: string): string =>
  tex.replace(/\\.|%/g, (sign, at: number) => {
    if (sign !== '%') return sign;
    const [rest = ''] = tex.slice(at + 1, at + 200).split('\n', 1);
    const isRemark = /^\s*$|^[^\\=]*\p{L}{3}[^\\]*$/u.test(rest);
    const followsNumber = /\d ?$|[})]$/.test(tex.slice(Math.max(0, at - 2), at));
    return isRemark && !followsNumber && tex.includes('\n') ? sign : '\\%';
  });

/** Temml lacks `eqnarray`, which is an array of three columns. */
const eqnarray = (tex: string): string =>
  tex
    .replace(/\\begin\{eqnarray\*?\}/g, '\\begin{darray}{rcl}')
    .replace(/\\end\{eqnarray\*?\}/g, '\\end{darray}');

const rules = [signsInText, percentSigns, eqnarray];

export const texAsMeant = (tex: string): string => rules.reduce((text, rule) => rule(text), tex);
