// Plays the film up to an exact frame.
//
// A video cannot be paused on an exact frame, and runs on while the page is busy. So it plays unseen,
// and only frames up to the goal are copied to the screen.

const film = element("film");
const picture = element("picture");
const brush = picture.getContext("2d");

// A frame is handed over a little before its time on the film's clock.
const LEAD_SECONDS = 0.05;
// Some browsers report a finished seek before its frame can be copied.
const SETTLE_MS = 250;

let goal = null; // While playing, the slide to stop on.
let copyUntil = 0;
let lastLook = { time: 0, at: 0 };

// Seeking to a frame's edge could land on its neighbour.
const middleOf = (frame) => (frame + 0.5) / fps;
const currentFrame = () => Math.min(slides[goal ?? lastSlide].last, Math.floor(film.currentTime * fps));
const isPlaying = () => goal !== null;
const announceMove = () => film.dispatchEvent(new Event("move"));

function waitAt(frame) {
  goal = null;
  film.pause();
  film.currentTime = middleOf(frame);
  announceMove();
}

function play(frame, slide) {
  // From the frame before, there is no need to seek.
  const isThere = !isPlaying() && [0, 1].includes(frame - currentFrame());
  if (!isThere) film.currentTime = middleOf(frame);
  goal = slide;
  lastLook = { time: film.currentTime, at: performance.now() };
  film.play().catch((error) => {
    // A browser that forbids playing can still show the slides.
    if (error.name === "NotAllowedError") waitAt(slides[slideAt(frame)].last);
  });
  announceMove();
}

function stopAtGoal() {
  if (isPlaying() && film.currentTime >= middleOf(slides[goal].rest) - LEAD_SECONDS) waitAt(slides[goal].last);
}

// After the page was busy, Firefox gives a new frame with an old time. The wall clock tells how far it may have run.
function isSurelyBeforeGoal() {
  const furthest = lastLook.time + (performance.now() - lastLook.at) / 1000;
  lastLook = { time: film.currentTime, at: performance.now() };
  return furthest < middleOf(slides[goal].last) - LEAD_SECONDS;
}

// Just after a seek back, a busy browser may still hold the frame that the film had run on to.
function isTooFar(frame) {
  const last = isPlaying() ? slides[goal].last : currentFrame();
  return frame.timestamp / 1e6 > middleOf(last) + 0.25 / fps;
}

function copyFrame() {
  stopAtGoal();
  const hasFrame = !film.seeking && film.readyState >= film.HAVE_CURRENT_DATA;
  const isWanted = isPlaying() ? isSurelyBeforeGoal() : performance.now() < copyUntil;
  if (!hasFrame || !isWanted) return;
  const frame = "VideoFrame" in window ? new VideoFrame(film) : null;
  if (!frame || !isTooFar(frame)) brush.drawImage(frame ?? film, 0, 0, picture.width, picture.height);
  frame?.close();
  announceMove();
}

function copyForAWhile() {
  copyUntil = performance.now() + SETTLE_MS;
  copyFrame();
}

// A browser shrinks a canvas roughly, and thin strokes such as a minus sign vanish. Drawing can do it well.
function fitPicture() {
  const { clientWidth, clientHeight } = element("stage");
  const fit = Math.min(clientWidth / film.videoWidth, clientHeight / film.videoHeight);
  const scale = Math.min(1, fit * devicePixelRatio);
  picture.width = Math.max(1, Math.round(film.videoWidth * scale));
  picture.height = Math.max(1, Math.round(film.videoHeight * scale));
  brush.imageSmoothingQuality = "high";
  copyForAWhile();
}

function copyEveryFrame() {
  copyFrame();
  requestAnimationFrame(copyEveryFrame);
}

function loadFilm() {
  const text = atob(element("video").textContent);
  const bytes = new Uint8Array(text.length);
  for (let index = 0; index < text.length; index++) bytes[index] = text.charCodeAt(index);
  film.muted = !narrated;
  film.src = URL.createObjectURL(new Blob([bytes], { type: "video/mp4" }));
}

// A hidden tab gets no animation frames, and its speech must stop too.
film.addEventListener("timeupdate", stopAtGoal);
film.addEventListener("seeked", copyForAWhile);
film.addEventListener("error", () => (element("failure").hidden = false));
document.addEventListener("visibilitychange", copyForAWhile);
