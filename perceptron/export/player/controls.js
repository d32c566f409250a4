// The keys and the buttons, with sound and full screen.

const IDLE_MS = 2500;
let idling = null;

function toggleSound() {
  film.muted = !film.muted;
  element("mute").setAttribute("aria-pressed", film.muted);
}

function toggleFullscreen() {
  if (document.fullscreenElement) document.exitFullscreen();
  else if (document.fullscreenEnabled) element("deck").requestFullscreen();
}

// In full screen the bar hides until the pointer moves. A clicker's presses leave it hidden.
function wakeBar() {
  element("deck").classList.remove("idle");
  clearTimeout(idling);
  idling = setTimeout(() => element("deck").classList.add("idle"), IDLE_MS);
}

const KEYS = {
  ArrowRight: next,
  ArrowDown: next,
  PageDown: next,
  ArrowLeft: back,
  ArrowUp: back,
  PageUp: back,
  " ": (event) => (event.shiftKey ? back() : next()),
  Home: begin,
  End: () => showSlide(lastSlide),
  // By place, so that they work on any keyboard layout.
  KeyP: playOrPause,
  KeyR: replay,
  KeyG: openMenu,
  KeyN: toggleNumbers,
  KeyM: toggleSound,
  KeyF: toggleFullscreen,
};

const BUTTONS = {
  picture: next,
  next,
  back,
  play: playOrPause,
  replay,
  jump: openMenu,
  numbers: toggleNumbers,
  mute: toggleSound,
  fullscreen: toggleFullscreen,
};

function isForBrowser({ key, target, ctrlKey, metaKey, altKey }) {
  if (ctrlKey || metaKey || altKey || target.closest("dialog[open]")) return true;
  if (key === "ArrowUp" || key === "ArrowDown") return canScrollNumbers();
  return key === " " && target.matches("button");
}

function onKey(event) {
  const action = KEYS[event.key] ?? KEYS[event.code];
  if (event.key === "Tab") wakeBar();
  if (!action || isForBrowser(event)) return;
  event.preventDefault();
  action(event);
}

function listen() {
  for (const [id, action] of Object.entries(BUTTONS)) {
    element(id).addEventListener("click", (event) => {
      // After a click with the mouse, space goes forward and does not press that button again.
      if (event.detail) element("deck").focus();
      action();
    });
  }
  document.addEventListener("keydown", onKey);
  for (const name of ["pointermove", "pointerdown", "fullscreenchange"]) document.addEventListener(name, wakeBar);
}
