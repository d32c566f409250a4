// Keeps the place in the address: #slide-19, #step-13, or #frame-250 between two stops.

// Browsers refuse a flood of changes to the history, such as a held key would make.
const ADDRESS_DELAY_MS = 100;
let named = null;
let naming = null;

function placeName() {
  if (arrival.step !== undefined) return `step-${arrival.step}`;
  const frame = here();
  const index = slideAt(frame);
  return isPlaying() || frame >= slides[index].rest ? `slide-${index + 1}` : `frame-${frame}`;
}

function writeAddress() {
  const address = new URL(location.href);
  address.hash = named;
  history.replaceState(null, "", address);
}

function keepPlace() {
  if (named === placeName()) return;
  named = placeName();
  clearTimeout(naming);
  naming = setTimeout(writeAddress, ADDRESS_DELAY_MS);
}

function openAddress(address) {
  const [, kind, digits] = address.match(/#(slide|step|frame)-(\d+)$/) ?? [];
  const number = Number(digits);
  named = null;
  if (kind === "step" && pictured.length) showStepWithNumbers(Math.min(number, steps.last));
  else if (kind === "slide" && number > 1) showSlide(Math.min(number - 1, lastSlide));
  else if (kind === "frame") show(Math.min(number, lastFrame));
  else begin();
}

film.addEventListener("move", keepPlace);
