// Leads a newcomer from raising an RFC to reading its ADR. The step is read from
// the stand-ins' state, so it holds however the person got there.

import { byId, h, sync } from "./dom.js";
import { inFolder, register } from "./files.js";
import { suggest } from "./form.js";
import { editFile, editing, showFile, showPull } from "./github.js";
import { filesOf } from "./pulls.js";
import { send, showMessage } from "./slack.js";
import { become, onChange, paint, world } from "./world.js";

const STEPS = ["Raise", "Approve", "Merge", "Read"];

const example = {
  title: "Send order emails from a queue",
  proposal: "Checkout waits for the mail server, so slow mail loses orders. Queue each email and send it in the background.",
  options: "- (a) An `outbox` table, written with the order. **Recommended.**\n- (b) A message broker. It is one more service to run.",
};

let read = false;

function raise() {
  become("author");
  suggest(example);
  send("/rfc raise");
}

// rule is the button that leads an approver to one of a card's buttons.
function rule(card, action) {
  const user = world.user.startsWith("approver") ? world.user : "approver";
  const run = () => {
    become(user);
    showMessage(card.ts)?.querySelector(`[data-action="${action}"]`)?.focus();
  };
  return { label: user === world.user ? "Show the card" : "Switch to approver", run };
}

async function readLedger(card, pull) {
  const ledger = pull && filesOf(pull).findLast((path) => /(ADR|\/\d+-[^/]*)\.md$/.test(path));
  await showFile(ledger ?? register().replace(/RFC\.md$/, "ADR.md"), card.text.match(/Promoted to (ADR-\d+)/)?.[1].toLowerCase());
  read = true;
  paint();
}

function withdrawByHand(id) {
  become("member");
  const entry = new RegExp(`^## ${id} [^]*?(?=^## |(?![^]))`, "m");
  const reason = `Withdrawn (${new Date().toISOString().slice(0, 10)}, member): we can do without it.`;
  const withdrawn = (text) => text
    .replace(/(\*\*Status:\*\* *).*?(?= ·|$)/m, "$1Withdrawn")
    .replace(/(<!--.*status: *)\w+/, "$1withdrawn")
    .replace(/^\*\*Resolution\.\*\*( —$)?/m, `**Resolution.** ${reason}`);
  editFile({ path: register(), example: (text) => text.replace(entry, withdrawn) });
}

const offers = (m, action) => m.blocks.some((block) => block.elements?.some((e) => e.action_id === action));

// next says which step is due, what to say, and what the button does.
function next() {
  const { messages, pulls } = world.state;
  const card = (state) => messages.findLast((m) => m.metadata.event_payload.state === state && m.metadata.event_payload.rfc);
  const id = (m) => m.metadata.event_payload.rfc;
  const pullFor = (m) => pulls.find((p) => JSON.stringify(m.blocks).includes(`"${p.url}"`) && p.state !== "closed");
  const [open, waiting, promoted] = [card("open"), card("waiting"), card("promoted")];
  const asking = messages.findLast((m) => offers(m, "confirm"));
  if (editing()) {
    return { step: read ? 4 : 0, hint: "People go on editing the files by hand. Commit a change, and see what the bot makes of it." };
  }
  if (asking) {
    const hint = "A change made by hand is no ruling. The bot asks for one on the card: an approver presses Confirm.";
    return { step: read ? 4 : 1, hint, ...rule(asking, "confirm") };
  }
  if (read && !waiting) {
    const hint = "That is the whole loop. Now try to approve as member, open a card’s ⋯ menu, or go round the bot and edit the file.";
    return { step: 4, hint, label: open && !inFolder() && "Withdraw one by hand", run: () => withdrawByHand(id(open)) };
  }
  if (promoted && !read) {
    return { step: 3, hint: `${id(promoted)} is promoted, and its decision is in git.`, label: "Read the ADR", run: () => readLedger(promoted, pullFor(promoted)) };
  }
  if (waiting) {
    const pull = pullFor(waiting);
    const hint = `The ruling on ${id(waiting)} is a pull request, final only once it merges. Read the diff, then press Merge.`;
    return { step: read ? 4 : 2, hint, label: pull && "Show the pull request", run: () => showPull(pull.number) };
  }
  if (open && pulls.length > 0) {
    return { step: 1, hint: `${id(open)} has its card. Only an approver can rule on it: press Approve as one.`, ...rule(open, "approve") };
  }
  const hint = "Anyone in the channel can propose a design change, called an RFC. Type /rfc raise, or start from an example.";
  return { step: 0, hint, label: !world.state.forms.some((form) => form.user === "author") && "Raise an example", run: raise };
}

byId("next").addEventListener("click", () => next().run());

onChange(() => {
  const { step, hint, label } = next();
  sync(byId("steps"), STEPS.map((name, i) => ({
    key: name,
    data: Math.sign(i - step),
    draw: () => h(`li.${i < step ? "done" : ""}`, { "aria-current": i === step && "step" }, h("span", i < step ? "✓" : i + 1), h("b", name)),
  })));
  sync(byId("hint"), [{ key: hint, draw: () => h("span", hint) }]);
  sync(byId("next"), [{ key: label, draw: () => h("span", label) }]);
  byId("next").hidden = !label;
});
