// The menu: any step by its number, the chapters, and the flips and vertical lines that have a stop.

const dialog = element("menu");
const stepField = element("step");

function openMenu() {
  stepField.value = "";
  setText(element("step-error"), "");
  dialog.showModal();
  // On a phone, the field's keyboard would cover the menu.
  if (matchMedia("(pointer: coarse)").matches) element("close").focus();
}

function goToTypedStep() {
  // A number may be typed as the deck shows it, with its thousands set apart.
  const typed = stepField.value.trim().replace(/[\s,](?=\d{3}\b)/g, "");
  if (!/^\d+$/.test(typed) || Number(typed) > steps.last) {
    setText(element("step-error"), say("no_such_step", { last: steps.last }));
    stepField.select();
    return;
  }
  dialog.close();
  showStepWithNumbers(Number(typed));
}

function entry(label, action) {
  const button = node("button", label);
  button.addEventListener("click", () => {
    dialog.close();
    action();
  });
  return button;
}

function fillGroup(id, entries) {
  element(id).append(...entries);
  element(id).hidden = !entries.length;
}

function onMenuKey(event) {
  const stride = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  const stops = [...dialog.querySelectorAll("input, button")].filter((one) => one.offsetParent);
  if (stride) stops.at((stops.indexOf(event.target) + stride) % stops.length).focus();
  else if (event.key === "Enter" && event.target === stepField) goToTypedStep();
  else return;
  event.preventDefault();
}

const stepEntry = ([step, , name]) => entry(name, () => showStepWithNumbers(step));
fillGroup("chapters", menu.chapters.map(({ first, title }) => entry(title, () => playFrom(first))));
fillGroup("flips", menu.flips.map(stepEntry));
fillGroup("verticals", menu.verticals.map(stepEntry));
element("by-number").hidden = !pictured.length;
stepField.placeholder = `0–${steps.last}`;
element("go").addEventListener("click", goToTypedStep);
element("close").addEventListener("click", () => dialog.close());
dialog.addEventListener("keydown", onMenuKey);
// Its contents fill it, so only a click on the backdrop has the dialog as its target.
dialog.addEventListener("click", ({ target }) => target === dialog && dialog.close());
