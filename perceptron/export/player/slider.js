// The slider and its chapter marks. A range input jumps at the first touch, even one that goes on to scroll the page.
// So the input only shows the place and serves screen readers, and the track around it takes the pointer.

const track = element("track");
const position = element("position");
const SLOP_PIXELS = 8;
let press = null;

function scrubTo({ clientX }) {
  const { left, width } = element("marks").getBoundingClientRect();
  const share = Math.min(1, Math.max(0, (clientX - left) / width));
  show(Math.round(share * lastFrame));
}

function onPress(event) {
  if (event.button) return;
  press = { x: event.clientX, y: event.clientY, kind: event.pointerType === "mouse" ? "drag" : "tap" };
  track.setPointerCapture(event.pointerId);
  onDrag(event);
}

function onDrag(event) {
  if (!press) return;
  const across = Math.abs(event.clientX - press.x);
  const along = Math.abs(event.clientY - press.y);
  if (press.kind === "tap" && Math.max(across, along) > SLOP_PIXELS) press.kind = across > along ? "drag" : "scroll";
  if (press.kind === "drag") scrubTo(event);
}

function onRelease(event) {
  if (press?.kind === "tap") scrubTo(event);
  press = null;
}

function chapterMark({ first, title }) {
  const mark = node("span");
  mark.title = title;
  mark.style.left = `${(100 * first) / lastFrame}%`;
  return mark;
}

position.max = lastFrame;
element("marks").append(...menu.chapters.slice(1).map(chapterMark));
track.addEventListener("pointerdown", onPress);
track.addEventListener("pointermove", onDrag);
track.addEventListener("pointerup", onRelease);
track.addEventListener("pointercancel", () => (press = null));
position.addEventListener("input", () => show(position.valueAsNumber));
film.addEventListener("move", () => (position.value = here()));
