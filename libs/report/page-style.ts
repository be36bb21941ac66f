export const PAGE_STYLE = `
:root {
  color-scheme: light dark;
  --background: #fff; --text: #1c2128; --muted: #646d78; --line: #dde1e6; --panel: #f3f5f8;
  --series-1: #1f66c1; --series-2: #c2570c; --series-3: #17805a; --series-4: #8a4bc9; --series-5: #c2357f;
}
@media screen and (prefers-color-scheme: dark) {
  :root {
    --background: #14171c; --text: #e4e8ee; --muted: #9aa4b0; --line: #323943; --panel: #1e232b;
    --series-1: #6cb0ff; --series-2: #ffa657; --series-3: #56d4a0; --series-4: #c9a0ff; --series-5: #ff8cc6;
  }
}
body {
  max-width: 62rem; margin: 0 auto; padding: 1.5rem 1rem 3rem;
  background: var(--background); color: var(--text); font: 15px/1.5 system-ui, sans-serif;
}
h1, h2, p, li { overflow-wrap: anywhere; }
h1 { margin: 0; font-size: 1.6rem; }
h2 { margin: 2rem 0 0.75rem; padding-top: 1.25rem; border-top: 1px solid var(--line); font-size: 1.2rem; }
p { margin: 0.25rem 0; }
.notes { color: var(--muted); font-size: 0.9rem; }
.outlook { margin: 0.75rem 0; padding: 0.6rem 1rem; border-radius: 6px; background: var(--panel); }
.outlook p:last-child { font-weight: 600; }
.table { margin: 0.75rem 0; overflow-x: auto; }
table { width: 100%; border-collapse: collapse; font-variant-numeric: tabular-nums; }
th, td { padding: 0.3rem 0.7rem; border-bottom: 1px solid var(--line); text-align: left; white-space: nowrap; }
th { color: var(--muted); font-size: 0.85rem; font-weight: 600; }
.right { text-align: right; }
.charts { display: grid; grid-template-columns: repeat(auto-fill, minmax(min(24rem, 100%), 1fr)); gap: 0 2rem; }
figure { margin: 1rem 0 0; break-inside: avoid; }
figcaption { font-weight: 600; }
figure svg { width: 100%; font: 12px system-ui, sans-serif; }
.legend { display: flex; flex-wrap: wrap; gap: 0 1rem; margin: 0.5rem 0 0; padding: 0; list-style: none; }
.legend i { display: inline-block; width: 0.9rem; height: 0.2rem; margin-right: 0.35rem; vertical-align: middle; }
`;
