// Plays the rendered film beat by beat. Every time, number and sentence here was worked out with the film.
//
// A beat has `start`, `first` and `last` (the middles of those frames), `rest` (from when nothing moves or is said),
// `stop` (the beat on which playing from it ends) and `back` (the stop before it).

const element = (id) => document.getElementById(id);
const { beats, sheets, narrated, noStep } = JSON.parse(element("timeline").textContent);
const film = element("film");
const picture = element("picture");
const brush = picture.getContext("2d");
const lastBeat = beats.length - 1;

// A frame is handed over a little before its time on the film's clock.
const LEAD_SECONDS = 0.05;
// Some browsers report a finished seek before its frame can be copied.
const SETTLE_MS = 250;

let goal = null; // While playing, the beat to wait on.
let entered = 0; // The beat last asked for: a second press may come before the film gets there.
let through = false;
let unheard = false;
let shown = null;
let copyUntil = 0;

const currentBeat = () => Math.max(entered, beats.findLastIndex((beat) => beat.start <= film.currentTime));

function waitAt(time) {
  goal = null;
  entered = 0;
  through = unheard = false;
  film.pause();
  film.currentTime = time;
  showState();
}

function play(time, stop, withoutStops) {
  goal = stop;
  through = withoutStops;
  unheard = false;
  if (time !== film.currentTime) film.currentTime = time;
  film.play().catch((error) => {
    // A browser that forbids playing can still show the slides.
    if (error.name === "NotAllowedError") waitAt(beats[beats[currentBeat()].stop].last);
  });
  showState();
}

function playBeat(index) {
  // From the frame before it, a beat needs no seek.
  const isNext = index > 0 && goal === null && Math.abs(film.currentTime - beats[index - 1].last) < 0.001;
  entered = index;
  play(isNext ? film.currentTime : beats[index].first, beats[index].stop, false);
}

function begin() {
  if (!narrated) return playBeat(0);
  // Speech must wait for a press.
  waitAt(beats[beats[0].stop].last);
  unheard = true;
}

function next() {
  const index = currentBeat();
  if (unheard) playBeat(0);
  else if (goal === null && film.currentTime < beats[index].rest - LEAD_SECONDS) {
    play(film.currentTime, beats[index].stop, false);
  } else if (index < lastBeat) playBeat(index + 1);
  else waitAt(beats[lastBeat].last);
}

function back() {
  const index = beats[currentBeat()].back;
  if (index === null) begin();
  else waitAt(beats[index].last);
}

function playOrPause() {
  if (through) return waitAt(film.currentTime);
  if (unheard || isAtEnd()) waitAt(0);
  play(film.currentTime, lastBeat, true);
}

const isAtEnd = () => film.currentTime >= beats[lastBeat].rest - LEAD_SECONDS;

function stopAtGoal() {
  if (goal !== null && film.currentTime >= beats[goal].rest - LEAD_SECONDS) waitAt(beats[goal].last);
}

// A video cannot be paused on an exact frame, and runs on while the page is busy. So it plays unseen,
// and only frames up to the goal are copied to the screen.
function copyFrame() {
  stopAtGoal();
  const hasFrame = !film.seeking && film.readyState >= film.HAVE_CURRENT_DATA;
  if (hasFrame && (goal !== null || performance.now() < copyUntil)) {
    brush.drawImage(film, 0, 0, picture.width, picture.height);
    showState();
  }
}

function showState() {
  const index = currentBeat();
  const button = element("play");
  const label = through ? button.dataset.pause : button.dataset.play;
  if (button.textContent !== label) button.textContent = label;
  element("deck").dataset.state = goal !== null ? "playing" : film.seeking ? "seeking" : "waiting";
  element("position").value = film.currentTime;
  element("next").setAttribute("aria-disabled", isAtEnd() && !unheard);
  if (index !== shown) showBeat(index);
}

function showBeat(index) {
  const beat = beats[index];
  shown = index;
  element("deck").dataset.beat = beat.name;
  element("caption").textContent = beat.caption;
  element("counter").textContent = beat.counter;
  element("position").setAttribute("aria-valuetext", beat.counter);
  const parts = beat.sheet === null ? [node("p", noStep)] : sheets[beat.sheet].flatMap(table);
  element("sheet").replaceChildren(...parts);
}

function table([heading, rows]) {
  return [node("h2", heading), node("dl", ...rows.flatMap(([name, value]) => [node("dt", name), node("dd", value)]))];
}

function node(tag, ...children) {
  const made = document.createElement(tag);
  made.append(...children);
  return made;
}

function toggleNumbers() {
  element("numbers").setAttribute("aria-expanded", !element("sheet").toggleAttribute("hidden"));
}

function toggleFullscreen() {
  if (document.fullscreenElement) document.exitFullscreen();
  else if (document.fullscreenEnabled) element("deck").requestFullscreen();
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
  End: () => waitAt(beats[lastBeat].last),
  // By place, so that they work on any keyboard layout.
  KeyP: playOrPause,
  KeyN: toggleNumbers,
  KeyF: toggleFullscreen,
};

function onKey(event) {
  const action = KEYS[event.key] ?? KEYS[event.code];
  const owners = { " ": "button, select", ArrowUp: "select", ArrowDown: "select" }[event.key];
  if (!action || event.ctrlKey || event.metaKey || event.altKey || (owners && event.target.matches(owners))) return;
  event.preventDefault();
  action(event);
}

function listen() {
  const clicks = { picture: next, next, back, play: playOrPause, numbers: toggleNumbers, fullscreen: toggleFullscreen };
  for (const [id, action] of Object.entries(clicks)) {
    element(id).addEventListener("click", (event) => {
      action();
      // After a click with the mouse, space goes forward and does not press that button again.
      if (event.detail) element("deck").focus();
    });
  }
  element("position").addEventListener("input", ({ target }) => waitAt(Math.min(target.value, beats[lastBeat].last)));
  element("jump").addEventListener("change", ({ target }) => {
    playBeat(Number(target.value));
    target.value = "";
    element("deck").focus();
  });
  document.addEventListener("keydown", onKey);
  // A hidden tab gets no animation frames, and its speech must stop too.
  film.addEventListener("timeupdate", stopAtGoal);
  film.addEventListener("seeked", () => {
    copyUntil = performance.now() + SETTLE_MS;
    copyFrame();
  });
  document.addEventListener("visibilitychange", () => (copyUntil = performance.now() + SETTLE_MS));
}

function everyFrame() {
  copyFrame();
  requestAnimationFrame(everyFrame);
}

function filmAddress() {
  const text = atob(element("video").textContent);
  const bytes = new Uint8Array(text.length);
  for (let index = 0; index < text.length; index++) bytes[index] = text.charCodeAt(index);
  return URL.createObjectURL(new Blob([bytes], { type: "video/mp4" }));
}

function start() {
  listen();
  begin();
  everyFrame();
}

element("fullscreen").hidden = !document.fullscreenEnabled;
element("jump").hidden = element("jump").options.length < 2;
film.addEventListener("error", () => (element("failure").hidden = false));
film.addEventListener("loadedmetadata", start, { once: true });
film.muted = !narrated;
film.src = filmAddress();
