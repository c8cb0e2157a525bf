// The GitHub pane: which pull request or file is shown.

import { byId, reveal, sync, tabs } from "./dom.js";
import { editor } from "./editor.js";
import { fileRows, load, register } from "./files.js";
import { front } from "./panes.js";
import { listRows, pullRows } from "./pulls.js";
import { onChange, world } from "./world.js";

const pane = byId("repository");

// view is {pull: NUMBER}, {path: PATH, source}, {editor: ELEMENT}, or {} for the list of pull requests.
let view;
let newest = 0; // the last pull request that was noticed

function go(to) {
  view = to;
  front("github");
  pane.scrollTo(0, 0);
  if (document.activeElement === document.body) pane.focus({ preventScroll: true });
}

export const showPull = (number) => go({ pull: number });

export const editing = () => "editor" in view;

const lineOf = (anchor) => Number(anchor?.match(/^L(\d+)/)?.[1] ?? 0);

// showFile shows a file of the default branch, at an anchor: L12, or the start of a heading's.
export async function showFile(path, anchor) {
  await load(path);
  go({ path, source: lineOf(anchor) > 0 });
  if (!anchor) return;
  const at = lineOf(anchor) ? `[data-line="${lineOf(anchor)}"]` : `[data-anchor^="${CSS.escape(anchor)}"]`;
  reveal(pane.querySelector(at), "start");
}

// editFile opens the editor on a file: {path, pull, line, example}. With a pull
// request, it edits that one's branch. With no path, it adds a file.
export async function editFile(what) {
  const back = view.editor ? { path: what.path ?? register() } : view;
  const element = await editor(what, (to) => go(to ?? back));
  if (!element) return;
  go({ editor: element });
  element.querySelector(what.path ? "textarea" : "[name=path]").focus();
}

// locate reads the REF/PATH of a link.
function locate(blob) {
  for (const pull of world.state.pulls) {
    if ([pull.branch, pull.head].some((ref) => blob.startsWith(`${ref}/`)) && pull.state === "open") return { pull };
  }
  return { path: decodeURIComponent(blob.slice(blob.indexOf("/") + 1)) };
}

// showBlob follows a link to a file. One on a pull request's branch is shown as that pull request.
export function showBlob(blob, anchor) {
  const { pull, path } = locate(blob);
  if (pull) showPull(pull.number);
  else showFile(path, decodeURIComponent(anchor));
}

// editBlob follows a link to GitHub's editor.
export const editBlob = (blob, anchor) => editFile({ path: register(), ...locate(blob), line: lineOf(anchor) });

// turnToNewPull shows each new pull request as it opens, unless someone is writing.
function turnToNewPull() {
  const number = world.state.pulls.at(-1)?.number ?? 0;
  if (number > newest && !view.editor) {
    view = { pull: number };
    pane.scrollTo(0, 0);
  }
  newest = number;
}

function rows() {
  if (view.editor) return [{ key: view.editor, draw: () => view.editor }];
  if (view.path) return fileRows(view, go, editFile);
  const pull = world.state.pulls.find((p) => p.number === view.pull);
  return pull ? pullRows(pull, () => go({}), editFile) : listRows(world.state.pulls);
}

onChange(() => {
  view ??= { path: register() };
  turnToNewPull();
  tabs(byId("github-tabs"), [
    { id: "pulls", label: "Pull requests", count: world.state.pulls.filter((p) => p.state === "open").length },
    { id: "files", label: "Files" },
  ], view.path || view.editor ? "files" : "pulls", (tab) => (tab === "files" ? showFile(register()) : go({})));
  sync(pane, rows());
});
