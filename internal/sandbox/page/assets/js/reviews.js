// A pull request's reviews, and the form that adds one.

import { h } from "./dom.js";
import { markdown } from "./markdown.js";
import { act, world } from "./world.js";

const looks = {
  APPROVED: ["success", "✓", "approved"],
  CHANGES_REQUESTED: ["failure", "✕", "requested changes"],
  COMMENTED: ["muted", "●", "commented"],
  DISMISSED: ["muted", "●", "left a review that was dismissed"],
};

function review({ id, user, state, body }, { number, state: pullState }) {
  const [look, sign, words] = looks[state];
  const dismiss = pullState === "open" && look !== "muted" &&
    h("button.quiet", { "data-action": "dismiss", onclick: () => act("dismiss", { number, id }) }, "Dismiss");
  return h("div.row", h(`span.mark.${look}`, { "aria-hidden": "true" }, sign),
    h("div.grow", h("b", user), ` ${words}`, body && markdown(body)), dismiss);
}

function form({ number, user }) {
  const own = user === world.user;
  const text = h("input", { "aria-label": "Review comment", "data-action": "review-text", disabled: own,
    placeholder: own ? "You opened this. Be someone else to review it." : `Review as ${world.user}` });
  const submit = async (state) => {
    if (await act("review", { number, state, body: text.value.trim() })) text.value = "";
  };
  const button = (action, state, label) => h("button", { "data-action": action, disabled: own, onclick: () => submit(state) }, label);
  return h("div.box", h("div.row.buttons.reviewing", text,
    button("review-approve", "APPROVED", "Approve"), button("review-object", "CHANGES_REQUESTED", "Request changes")));
}

// The form is a row of its own, so that news does not wipe what is being typed.
export const reviewRows = (pull) => [
  pull.reviews.length > 0 && { key: "reviews", data: [pull.number, pull.state, pull.reviews], draw: () => h("div.box.reviews", pull.reviews.map((v) => review(v, pull))) },
  pull.state === "open" && { key: "review", data: [pull.number, world.user], draw: () => form(pull) },
].filter(Boolean);
