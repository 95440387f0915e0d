/** The report's whole style sheet. Its content policy allows this text by its hash, and no other. */
export const STYLE = `
:root { color-scheme: light dark; --canvas: #f5f6f8; --surface: #fff; --sunken: #eef0f3; --line: #dfe2e7;
  --text: #1f242b; --muted: #586170; --blue: #205cc4; --amber: #7a4d00; --amber-soft: #fdf3dc;
  --green: #17743f; --green-soft: #e4f5ea; --red: #b42318; --red-soft: #fdecea; }
@media screen and (prefers-color-scheme: dark) {
  :root { --canvas: #131518; --surface: #1b1e23; --sunken: #24282e; --line: #2d323a;
    --text: #e9ebee; --muted: #a5adb9; --blue: #85b1ff; --amber: #f3c868; --amber-soft: #382c12;
    --green: #63cd8e; --green-soft: #15301f; --red: #ff9a8f; --red-soft: #3b1d1a; }
}
* { box-sizing: border-box; margin: 0; }
body { max-width: 62rem; margin: 0 auto; padding: 3rem clamp(.8rem, 4vw, 2rem); background: var(--canvas);
  color: var(--text); font: 15px/1.55 Inter, system-ui, "Noto Sans", sans-serif; overflow-wrap: anywhere; }
h1 { margin: .2rem 0 .5rem; font-size: 1.75rem; line-height: 1.3; text-align: left; }
h2 { margin: 2rem 0 .6rem; font-size: 1.1rem; }
h3 { font-size: 1em; font-weight: 600; }
a { color: var(--blue); }
dl { display: flex; flex-wrap: wrap; gap: .7rem 2.2rem; margin-top: 1.3rem; }
dd { font-weight: 600; }
dt, th, .label, .detail, .time, figcaption, summary, footer { color: var(--muted); font-size: .83rem; }
footer { margin-top: 2.5rem; }
pre, code { font: .83rem/1.5 ui-monospace, "DejaVu Sans Mono", monospace; }
pre { padding: .6rem .8rem; border-radius: .45rem; background: var(--sunken); white-space: pre-wrap; }
pre :is(ins, del) { display: block; text-decoration: none; }
pre ins { background: var(--green-soft); }
pre del { background: var(--red-soft); }
summary { width: fit-content; margin-bottom: .2rem; cursor: pointer; }
table { border-collapse: collapse; overflow-wrap: break-word; }
th, td { padding: .45rem .7rem; vertical-align: top; }
th:not([align]) { text-align: start; }
td { border-top: 1px solid var(--line); }
.muted, .plain { color: var(--muted); }
.good { color: var(--green); --soft: var(--green-soft); }
.bad { color: var(--red); --soft: var(--red-soft); }
.attention { color: var(--amber); --soft: var(--amber-soft); }
.chip { display: inline-block; margin-inline-end: .25rem; padding: 0 .5rem; border-radius: .4rem;
  background: var(--soft, var(--sunken)); font-size: .83rem; font-weight: 600; }
.prose { white-space: pre-wrap; }
.card, .step { padding: .9rem 1.1rem; border: 1px solid var(--line); border-radius: .7rem; background: var(--surface); }
.card > * + *, .markdown > * + *, .body > * + *, .steps > * + * { margin-top: .6rem; }
.markdown :is(ul, ol) { padding-inline-start: 1.5rem; }
.markdown blockquote { padding-inline-start: .8rem; border-inline-start: 3px solid var(--line); }
.risks { width: 100%; }
.risks td + td { overflow-wrap: anywhere; }
.risks td:last-child { width: 38%; }
.risks :is(th, td):first-child { width: 1%; padding-left: 0; white-space: nowrap; }
.files { padding: 0; list-style: none; }
.files li + li { margin-top: .3rem; }
.files .chip { min-width: 5rem; text-align: center; }
.step { display: grid; grid-template-columns: minmax(1.6rem, auto) minmax(0, 1fr) auto; gap: 0 .6rem;
  align-items: baseline; content-visibility: auto; contain-intrinsic-size: auto 16rem; scroll-margin: 1rem; }
.step.risky { border-left: 4px solid #e39a0b; padding-left: calc(1.1rem - 3px); }
.step:target { outline: 2px solid var(--blue); }
.number, .time { color: var(--muted); font-variant-numeric: tabular-nums; }
.body { grid-column: 2 / 4; }
.commentary, .marker { padding: .4rem 1.1rem; }
.commentary { color: var(--muted); }
.marker { font-weight: 600; }
.said { padding: .6rem 1.1rem; border-radius: .7rem; background: var(--sunken); }
.figures { display: grid; grid-template-columns: 1fr 1fr; gap: .7rem; }
.side { display: grid; grid-row: span 2; grid-template-rows: subgrid; gap: .4rem; }
svg { display: block; width: 100%; max-height: 90vh; border-radius: .4rem; outline: 1px solid var(--line); }
path { fill: none; stroke: #ffab00; stroke-width: 2.5; stroke-linejoin: round; vector-effect: non-scaling-stroke; }
.edge { stroke: #1f242b; stroke-width: 4.5; opacity: .6; }
.change { stroke-dasharray: 6 5; stroke-width: 2; }
.edge:has(+ .change) { stroke-width: 2; }
.missing { padding: 2rem 1rem; border-radius: .4rem; background: var(--sunken); color: var(--muted); text-align: center; }
@media screen {
  figure[tabindex] { cursor: zoom-in; }
  figure:focus { grid-column: 1 / 3; order: -1; outline: 0; cursor: default; }
  .side figure:focus { grid-column: auto; order: 0; }
  .side:focus-within { grid-column: 1 / 3; order: -1; }
}
@media screen and (max-width: 40rem) { .figures { display: block; } }
@media print {
  :root { color-scheme: light; --canvas: #fff; print-color-adjust: exact; }
  body { padding: 0; font-size: 10pt; }
  h2 { break-after: avoid; }
  .step { content-visibility: visible; }
  .step, tr { break-inside: avoid; }
  ::details-content { content-visibility: visible; }
}
`;
