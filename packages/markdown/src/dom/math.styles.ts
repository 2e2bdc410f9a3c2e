/** What Temml's MathML needs beyond a browser's defaults. It loads with the typesetter. */
export const mathStyles = `
  math {
    font-family: 'Cambria Math', 'STIX Two Math', 'Noto Sans Math', 'Latin Modern Math', math;
    font-size: 1.15em;
    font-style: normal;
    font-weight: normal;
    line-height: normal;
  }

  @supports not (-moz-appearance: none) {
    math:not([display='block']) {
      display: inline-flex;
      flex-wrap: wrap;
      align-items: baseline;
    }
  }

  .copying {
    white-space: pre-wrap !important;
  }

  .copying > math {
    display: none !important;
  }

  math * {
    border-color: currentColor;
  }

  .tml-left {
    text-align: left;
    text-align: -webkit-left;
  }

  .tml-right {
    text-align: right;
    text-align: -webkit-right;
  }

  .tml-jot > mtr > mtd {
    padding-block: 0.7ex;
  }

  .tml-fbox {
    padding: 3pt;
    border: 1px solid;
  }

  .tml-overline {
    border-block-start: 1px solid;
  }

  .tml-underline {
    border-block-end: 1px solid;
  }

  menclose {
    position: relative;
  }

  .tml-cancel {
    position: absolute;
    inset: 0;
    background: linear-gradient(to top left, #0000 47%, currentColor 50%, #0000 53%);
  }
`;
