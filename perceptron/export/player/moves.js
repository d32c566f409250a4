// What a press does.

// How the deck came to be where it is. Every move replaces it.
//
// entered  the frame last asked for: a second press may come before the film gets there
// step     the step that was asked for by number
// paused   the slide that Resume plays to
// unheard  speech must wait for a press, so the first slide is shown but has not been played
let arrival = {};

const here = () => Math.max(arrival.entered ?? 0, currentFrame());
const isAtStart = () => slideAt(here()) === 0;
const isAtEnd = () => here() >= slides[lastSlide].rest && !arrival.unheard;

function show(frame, how = {}) {
  arrival = how;
  waitAt(frame);
}

function playFrom(frame, slide = slideAt(frame)) {
  arrival = { entered: frame };
  play(frame, slide);
}

const showSlide = (index) => show(slides[index].last);
const replay = () => playFrom(slides[slideAt(here())].first);

function begin() {
  if (narrated) show(slides[0].last, { unheard: true });
  else playFrom(0);
}

function next() {
  const frame = here();
  const index = slideAt(frame);
  const { main, rest } = slides[index];
  if (arrival.unheard) playFrom(0);
  else if (!isPlaying() && frame < rest) playFrom(frame);
  else if (frame < main) playFrom(main);
  else if (index < lastSlide) playFrom(slides[index + 1].first);
  else showSlide(lastSlide);
}

function back() {
  if (!isAtStart()) showSlide(slideAt(here()) - 1);
}

function playOrPause() {
  if (isPlaying()) show(here(), { paused: goal });
  else if (arrival.unheard || isAtEnd()) playFrom(0, lastSlide);
  else playFrom(here(), arrival.paused ?? lastSlide);
}

// Of two that are as near, the later one already shows what the step did.
function nearestPicture(step) {
  const distance = ([other]) => Math.abs(other - step);
  const [nearest, frame, name] = pictured.reduce((best, one) => (distance(one) <= distance(best) ? one : best));
  return { nearest, frame, name };
}

const showStep = (step) => show(nearestPicture(step).frame, { step });
