// The door to the lazy chunk that holds Ink and React.

export { hangLines } from "./hang-lines.ts";
export { openPanel } from "./open-panel.ts";
export { renderText } from "./render-text.tsx";
